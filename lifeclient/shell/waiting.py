"""Shell commands that wait on other people. Each gives its results as they come."""

from collections.abc import Iterator
from contextlib import suppress

from lifeclient.blocking import BlockingClient
from lifeclient.connecting import Disconnected
from lifed.base.errors import LifeError
from lifed.console.arguments import complain
from lifed.protocol import commands
from lifed.protocol.messages import LobbyListing, Progress, Result, Started, Status


def seek(client: BlockingClient, command: commands.Seek) -> Iterator[Result]:
    said = set[bool]()

    def report(waited: Progress) -> None:
        if (is_long := waited.done >= waited.total) not in said:
            said.add(is_long)
            meanwhile = "; meanwhile, `start --computer 1` plays the computer" if is_long else ""
            complain("lifeclient", f"waiting for an opponent (Ctrl-C gives up){meanwhile}")

    started = client._request_patiently(command, report)
    yield started
    _urge(started)


def challenge(client: BlockingClient, command: commands.Challenge) -> Iterator[Result]:
    """It stays for the answer, since a challenge ends when its maker has gone."""
    made = client._request_patiently(command)
    with client.join(made.game) as game:
        try:
            if "enlist" in game.hello.may:
                game.enlist()  # which accepts it, if the other had challenged first
            yield made
            status = _answered(game)
        except KeyboardInterrupt:
            with suppress(LifeError, Disconnected):
                game.resign()
            raise
    if status.match and status.match.verdict:
        raise LifeError("cancelled", status.match.verdict)
    yield Started(
        generation=status.generation, population=status.population, game=made.game, match=made.match
    )
    _urge(made)


def _answered(game: BlockingClient) -> Status:
    game.watch(top=0, left=0, rows=1, cols=1)
    status, changes = game.status(), (each for each in game.notices() if isinstance(each, Status))
    if status.match and status.match.challenge:
        complain("lifeclient", "waiting for an answer (Ctrl-C withdraws the challenge)")
    while status.match and status.match.challenge:
        status = next(changes)
    return status


def _urge(started: Started) -> None:
    complain("lifeclient", f"it has begun: go there now, with `lifeclient --game {started.game}`")


def lobby(client: BlockingClient, command: commands.Lobby) -> Iterator[Result]:
    yield client._request_patiently(command)
    if command.watch:
        yield from (each for each in client.notices() if isinstance(each, LobbyListing))
