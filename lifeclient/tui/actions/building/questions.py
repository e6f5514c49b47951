"""Three questions: what if, where from, and what came before. Asking changes nothing."""

from functools import partial
from typing import TypeVar

from msgspec.structs import asdict, replace

from lifeclient.tui.actions import Action
from lifeclient.tui.actions.building.piece import posed
from lifeclient.tui.actions.opening import inspecting
from lifeclient.tui.model.dialogs import Answer, Dialog, Offer, Picture
from lifeclient.tui.model.drawing import Ghost
from lifeclient.tui.model.questions import Collisions, outcomes_of
from lifeclient.tui.session import Session
from lifed.base.errors import LifeError
from lifed.console.arguments import UsageError
from lifed.protocol import commands
from lifed.protocol.messages import Collision, Origin, Parent, Result

ResultT = TypeVar("ResultT", bound=Result)

_WIDEST_MARGIN = 8


def _show(session: Session, dialog: Dialog) -> None:
    if session.model.dialog and not isinstance(session.model.dialog, Answer):
        raise LifeError("conflict", "the answer is ready, but a list or a question is open")
    session.model.dialog = dialog


async def _asked(session: Session, question: commands.Command[ResultT], doing: str) -> ResultT:
    """It travels on a connection of its own, so it first waits for the edits before it."""
    await session.request(commands.Status())
    return await session.request_long(question, doing)


def list_outcomes(session: Session) -> None:
    model = session.model

    async def move(ghost: Ghost, way: Collision) -> None:
        source = replace(ghost.source, rotate=way.rotate, flip=way.flip, advance=way.advance)
        moved = await posed(session, source)
        middle = way.at[0] + moved.rows // 2, way.at[1] + moved.cols // 2
        place = moved.region_at(middle, model.board)
        if (place.top, place.left) != way.at:
            raise LifeError("conflict", "the piece cannot be held so near the board's edge")
        if model.ghost is ghost:
            model.ghost, model.paste_mode = moved, "or"
            model.point_at(middle)

    def take(way: Collision) -> None:
        if model.ghost:
            session.start_holding_keys(move(model.ghost, way))

    async def ask(ghost: Ghost, question: commands.Outcomes) -> None:
        result = await _asked(session, question, "Trying nearby places")
        held = model.ghost
        if held and inspecting(held.source) == inspecting(ghost.source):
            _show(session, Collisions(result, take))

    if not model.ghost:
        raise UsageError("pick up a piece first: O opens the library")
    session.start(ask(model.ghost, outcomes_of(model, model.ghost)))


def _copy(session: Session, result: Origin) -> None:
    model = session.model
    model.dialog, model.clipboard = None, result.text
    session.terminal.copy(result.text)
    model.say("Copied the ingredients as RLE: V to paste")


async def _ask_origin(session: Session, question: commands.Origin) -> None:
    def go_back() -> None:
        session.start(_ask_origin(session, replace(question, before=result.when)))

    result = await _asked(session, question, "Looking back")
    offers = [] if result.earliest else [Offer("b", "further back", go_back)]
    offers.append(Offer("y", "copy as RLE", partial(_copy, session, result)))
    picture = Picture("", result.cells)
    _show(session, Answer("Where it came from", result.summary, picture, offers))


def origin(session: Session) -> None:
    cell = session.model.cursor = session.model.focus()
    session.start(_ask_origin(session, commands.Origin(cell)))


async def _take(session: Session, result: Parent) -> None:
    model, region = session.model, result.region
    model.dialog = None
    await session.request(
        commands.Place(text=result.text, at=result.at, over=result.over, checksum=result.checksum)
    )
    model.camera.reveal(region)
    model.select(region)
    model.say("Took the parent: ` asks for its parent, N steps forward")


async def _ask_parent(session: Session, question: commands.Parent) -> None:
    def take() -> None:
        session.start_holding_keys(_take(session, result))

    def widen() -> None:
        session.start(_ask_parent(session, replace(question, margin=question.margin + 1)))

    result = await _asked(session, question, "Looking for a parent")
    offers = []
    if result.at and session.model.may("place"):
        offers.append(Offer("enter", "puts it on the board", take))
    if result.kind == "none" and question.margin < _WIDEST_MARGIN:
        offers.append(Offer("w", f"wider margin ({question.margin + 1})", widen))
    summary = "; ".join((result.summary, *result.warnings))
    _show(session, Answer("What came before", summary, Picture("", result.cells), offers))


def parent(session: Session) -> None:
    selection = session.model.selection
    question = commands.Parent(**asdict(selection)) if selection else commands.Parent()
    session.start(_ask_parent(session, question))


WHAT_IF_ACTIONS = (
    Action(("w",), "What if? List the outcomes of landing it nearby", list_outcomes, "outcomes"),
)
QUESTION_ACTIONS = (
    Action(("|",), "Origin: find what made the object under the cursor", origin, "origin"),
    Action(("`",), "Parent: find cells that become the selection or board", parent, "parent"),
)
