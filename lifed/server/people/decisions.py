"""The changes to the roll that any node may ask of the keeper."""

from msgspec.structs import asdict, replace

from lifed.server.nodes import Nodes, Request
from lifed.server.people.roll import Roll


class RecordMute(Request[None], frozen=True):
    """Mutes or unmutes someone who has an identity."""

    identity: str
    name: str
    muted: bool


class RecordDismissal(Request[None], frozen=True):
    """Dismisses someone who has an identity."""

    identity: str
    name: str


class RecordRestriction(Request[None], frozen=True):
    """Turns the shared player's token off, or on again."""

    restricted: bool


class RecordSpotlight(Request[None], frozen=True):
    """Puts a game before everyone, or ends the spotlight."""

    game: str | None


class RecordAssignment(Request[None], frozen=True):
    """Begins the next assignment. Its fields are as in `Facts`."""

    task: str
    title: str
    assigner: str
    assigner_identity: str | None


class RecordMark(Request[None], frozen=True):
    """Counts a check. Its fields are as `Roll.mark` takes them."""

    identity: str
    assignment: int
    solved: bool
    cells: int
    is_own: bool


def serve_decisions(nodes: Nodes, roll: Roll) -> None:
    async def restrict(request: RecordRestriction) -> None:
        await roll.change(lambda facts: replace(facts, restricted=request.restricted))

    async def spotlight(request: RecordSpotlight) -> None:
        await roll.change(lambda facts: replace(facts, spotlight=request.game))

    async def assign(request: RecordAssignment) -> None:
        await roll.change(
            lambda facts: replace(facts, assignment=facts.assignment + 1, **asdict(request))
        )

    nodes.serve(RecordMute, lambda request: roll.mute(**asdict(request)))
    nodes.serve(RecordDismissal, lambda request: roll.dismiss(**asdict(request)))
    nodes.serve(RecordMark, lambda request: roll.mark(**asdict(request)))
    nodes.serve(RecordRestriction, restrict)
    nodes.serve(RecordSpotlight, spotlight)
    nodes.serve(RecordAssignment, assign)
