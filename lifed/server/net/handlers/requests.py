"""What handlers ask of every node about its games and people, and how this node answers."""

from msgspec import Struct

from lifed.base.errors import LifeError
from lifed.protocol.messages import Event
from lifed.server.net.handlers.calls import Services
from lifed.server.nodes import Request
from lifed.server.people.directory import Someone, answering_to, someone
from lifed.server.reaching import Ping


class Announce(Request[list[str]], frozen=True):
    """Asks a node to tell all its games of an event. The answer is any warnings."""

    event: Event


class Candidates(Struct, frozen=True):
    """Those at one node whom a name or an identity may mean."""

    owners: list[Someone]  # of games
    present: list[Someone]
    recent: list[Someone]


class FindPerson(Request[Candidates], frozen=True):
    """Asks a node whom it knows by a name or an identity."""

    person: str


class DeleteGame(Request[None], frozen=True):
    """Asks a game's node to delete it."""

    name: str
    if_owned_by: str | None  # an author's key; None deletes it whoever owns it


class DeleteGamesOf(Request[list[str]], frozen=True):
    """Asks a node to delete the games of an author's key. The answer is their names."""

    key: str


async def _delete(name: str, services: Services) -> None:
    """A duel that waits in a game for the keeper must not go with it."""
    opened = services.registry.open_games.get(name)
    if opened and opened.state.unrated and await services.keeper.try_to_catch_up():
        raise LifeError(
            "conflict", f"{name} has a duel to be rated: delete it when the ladder is back"
        )
    await services.registry.delete(name)


def serve_requests(services: Services) -> None:
    registry, directory, nodes = services.registry, services.directory, services.nodes
    catalogue = registry.catalogue

    async def ping(request: Ping) -> None:
        """The answer itself is all that is wanted."""

    async def announce(request: Announce) -> list[str]:
        registry.announce(request.event)
        return []

    async def find_person(request: FindPerson) -> Candidates:
        owners = (
            Someone(each.key, each.name, each.identity)
            for each in catalogue.owners.values()
            if each
        )
        groups = owners, map(someone, directory.present), directory.recent.values()
        return Candidates(*(answering_to(request.person, group) for group in groups))

    async def delete_game(request: DeleteGame) -> None:
        owner = catalogue.owners.get(request.name)
        if request.if_owned_by is not None and not (owner and owner.key == request.if_owned_by):
            raise LifeError("forbidden", "deleting a game that is not your own needs a host")
        await _delete(request.name, services)

    async def delete_games_of(request: DeleteGamesOf) -> list[str]:
        owners = catalogue.owners.items()
        names = [name for name, owner in owners if owner and owner.key == request.key]
        for name in names:
            try:
                await _delete(name, services)
            except LifeError as error:
                if error.code != "not_found":  # it may have gone while others were being deleted
                    raise
        return names

    nodes.serve(Ping, ping)
    nodes.serve(Announce, announce)
    nodes.serve(FindPerson, find_person)
    nodes.serve(DeleteGame, delete_game)
    nodes.serve(DeleteGamesOf, delete_games_of)
