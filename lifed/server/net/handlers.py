"""A handler for each command that reads a game, or concerns its people or other games.

Any other command changes the game, and goes to its writer. The connection takes `ack` and `ping`.
"""

import asyncio
import time
from collections.abc import AsyncIterator, Callable, Generator
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass
from functools import singledispatch
from typing import Any, TypeVar

from msgspec.structs import asdict

from lifed.base.errors import LifeError
from lifed.base.limits import MAX_SET_CELLS, Limits
from lifed.engine.board import Progress
from lifed.formats.library import Library
from lifed.formats.pattern import Pattern
from lifed.game import queries
from lifed.game.cancellation import CancelToken, Reason
from lifed.game.game import Submission
from lifed.protocol import commands
from lifed.protocol.messages import CLOSE_REMOVED, Games, Present, Renamed, Result, Role, Shared
from lifed.server.delivery.presence import Member
from lifed.server.games.memory import Loan, Memory
from lifed.server.games.open_game import OpenGame
from lifed.server.games.registry import GameRegistry
from lifed.server.games.writer import OnProgress
from lifed.server.metrics import Metrics
from lifed.server.net.sharing import Sharing
from lifed.server.workers import SLICE_SECONDS, Workers

ValueT = TypeVar("ValueT")

SMALL_BYTES = 2**16  # work on no more than this is quick
_CHECK_SECONDS = 0.1  # how often a waiting command asks whether it is still wanted


@dataclass(frozen=True)
class Services:
    """What all connections share."""

    registry: GameRegistry
    library: Library
    workers: Workers
    limits: Limits
    metrics: Metrics
    memory: Memory
    sharing: Sharing


@dataclass(slots=True)
class Call:
    """What a handler has beside its command."""

    sender: Member
    game: OpenGame
    services: Services
    token: CancelToken
    report: OnProgress
    loan: Loan

    async def run(self, work: Callable[[], ValueT], is_heavy: bool = False) -> ValueT:
        """Do a read on a worker, within the loan. Only a heavy one waits behind other games'."""
        queue = self.services.workers.files if is_heavy else self.game.slow_reads
        return await queue.run(lambda: self.loan.run(work))


@singledispatch
async def handle(command: commands.Command[Any], call: Call) -> Result:
    return await _submit(command, call)


@handle.register
async def _place_or_load(command: commands.Place | commands.Load, call: Call) -> Result:
    return await _submit(command, call, await _read_pattern(command, call))


@handle.register
async def _status(command: commands.Status, call: Call) -> Result:
    return await call.game.status()


@handle.register
async def _cancel(command: commands.Cancel, call: Call) -> Result:
    return await call.game.result()  # the connection acted on it as it arrived


@handle.register
async def _view(command: commands.View, call: Call) -> Result:
    state, most_cells = call.game.state, call.services.limits.view_cells
    return await call.game.slow_reads.run(
        lambda: queries.render_view(state, queries.view_of(command, state.board, most_cells))
    )


@handle.register
async def _watch(command: commands.Watch, call: Call) -> Result:
    most_cells = call.services.limits.view_cells
    view, result = await call.game.read(
        lambda state: (queries.view_of(command, state.board, most_cells), state.result())
    )
    call.game.watch(call.sender, view, command)
    return result


@handle.register
async def _unwatch(command: commands.Unwatch, call: Call) -> Result:
    call.game.unwatch(call.sender)
    return await call.game.result()


@handle.register
async def _export(command: commands.Export, call: Call) -> Result:
    state = call.game.state
    is_heavy = state.board.nbytes > 16 * SMALL_BYTES
    return await call.run(lambda: queries.export(state, command), is_heavy)


@handle.register
async def _inspect(command: commands.Inspect, call: Call) -> Result:
    call.loan.most_cells, call.loan.most_cells_name = MAX_SET_CELLS, "cells in a preview"
    pattern = await _read_pattern(command, call)
    return await call.run(
        lambda: queries.inspect(call.game.state, pattern), _has_large_file(command)
    )


@handle.register
async def _patterns(command: commands.Patterns, call: Call) -> Result:
    state, library = call.game.state, call.services.library
    return await call.game.slow_reads.run(lambda: queries.patterns(state, command, library))


@handle.register
async def _identify(command: commands.Identify, call: Call) -> Result:
    async with _one_of(call.game.identifying, call.token.check):
        return await _in_slices(
            queries.identified(call.game.state, command, call.game.defaults), call
        )


@handle.register
async def _explain(command: commands.Explain, call: Call) -> Result:
    return await call.game.read(lambda state: queries.explained(state, command.at))


@handle.register
async def _history(command: commands.History, call: Call) -> Result:
    return await call.game.writer.between_turns(
        lambda game: queries.history(game.state, game.journal, command.limit)
    )


@handle.register
async def _games(command: commands.Games, call: Call) -> Result:
    result = await call.game.result()
    return Games(**asdict(result), games=await call.services.registry.games())


@handle.register
async def _fork(command: commands.Fork, call: Call) -> Result:
    # A host needs no record to be the fork's host, and a player might pass for them by name.
    maker = None if call.sender.token_role is Role.HOST else call.sender.maker_key
    await call.services.registry.fork(call.game, command.name, maker)
    return await call.game.result()


@handle.register
async def _delete(command: commands.Delete, call: Call) -> Result:
    if call.sender.token_role is not Role.HOST and command.name != call.game.name:
        raise LifeError("forbidden", "you may delete only your own fork, from inside it")
    result = await call.game.result()
    await call.services.registry.delete(command.name)
    return result


@handle.register
async def _cursor(command: commands.Cursor, call: Call) -> Result:
    call.game.presence.point(call.sender, command.at, command.following)
    return await call.game.result()


@handle.register
async def _rename(command: commands.Rename, call: Call) -> Result:
    call.game.presence.rename(call.sender, command.name)
    return Renamed(**asdict(await call.game.result()), name=call.sender.name)


@handle.register
async def _share(command: commands.Share, call: Call) -> Result:
    sender, sharing = call.sender, call.services.sharing
    assert sender.peer.request
    wanted, headers = (
        Role(command.role) if command.role else None,
        sender.peer.request.headers,
    )
    role, links, warnings = await call.run(
        lambda: sharing.links(call.game.name, wanted, sender.token_role, headers)
    )
    result = await call.game.read(lambda state: state.result(warnings))
    return Shared(**asdict(result), role=role, links=links)


@handle.register
async def _who(command: commands.Who, call: Call) -> Result:
    people = [member.person for member in call.game.presence.members.values()]
    return Present(**asdict(await call.game.result()), people=people)


@handle.register
async def _remove(command: commands.Remove, call: Call) -> Result:
    for member in call.game.presence.removable(command.person, by=call.sender):
        member.token.cancel(Reason.REMOVED)
        call.services.registry.disconnect_soon(member, CLOSE_REMOVED, "removed by a host")
    return await call.game.result()


async def _submit(
    command: commands.Command[Any], call: Call, pattern: Pattern | None = None
) -> Result:
    sender = call.sender
    submission = Submission(
        command, sender.name, time.time(), sender.role, pattern, call.token, call.loan
    )
    return await call.game.writer.submit(submission, call.report)


async def _read_pattern(command: commands.WithFile[Any], call: Call) -> Pattern:
    library = call.services.library
    return await call.run(lambda: queries.pattern_in(command, library), _has_large_file(command))


def _has_large_file(command: commands.WithFile[Any]) -> bool:
    content = command.content
    is_compressed = content[:2] in (b"\x1f\x8b", b"PK")
    return len(content) > SMALL_BYTES or is_compressed


@asynccontextmanager
async def _one_of(places: asyncio.Semaphore, check: Callable[[], None]) -> AsyncIterator[None]:
    """Wait for a place, for as long as `check` does not raise."""
    while True:
        with suppress(TimeoutError):
            async with asyncio.timeout(_CHECK_SECONDS):
                await places.acquire()
                break
        check()
    try:
        yield
    finally:
        places.release()


async def _in_slices(work: Generator[Progress, None, Result], call: Call) -> Result:
    """Run a long command that only reads, and so need not hold up the game."""

    def one_slice() -> Progress | Result:
        deadline = time.monotonic() + SLICE_SECONDS
        try:
            progress = next(work)
            while time.monotonic() < deadline:
                progress = next(work)
        except StopIteration as end:
            result: Result = end.value
            return result
        return progress

    reached = await call.run(one_slice)  # which is all that most need
    while not isinstance(reached, Result):
        call.token.check()
        call.report(*reached)
        reached = await call.services.workers.long_reads.run(lambda: call.loan.run(one_slice))
    return reached
