"""Carrying out one command: at once if it only reads, else through the game's writer."""

import asyncio
import time
from collections.abc import AsyncIterator, Callable, Generator
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass
from typing import Any

from msgspec.structs import asdict

from lifed.base.errors import LifeError
from lifed.base.limits import Limits
from lifed.engine.board import Board
from lifed.formats.library import Library
from lifed.game import queries
from lifed.game.game import Submission
from lifed.protocol import commands
from lifed.protocol.messages import CLOSE_REMOVED, Games, Present, Result, Role
from lifed.server.delivery.presence import Member
from lifed.server.games.open_game import OpenGame
from lifed.server.games.registry import GameRegistry
from lifed.server.games.writer import OnProgress
from lifed.server.metrics import Metrics
from lifed.server.workers import SLICE_SECONDS, Workers, WorkQueue

SMALL_BYTES = 2**16  # work on no more than this is quick
_PATIENCE_SECONDS = 0.1  # how often a waiting command asks whether it is still wanted


@dataclass(frozen=True)
class Services:
    """What all connections share."""

    registry: GameRegistry
    library: Library
    workers: Workers
    limits: Limits
    metrics: Metrics


@dataclass
class Call:
    """A request under way."""

    command: commands.Command[Any]
    sender: Member
    room: OpenGame
    interruptions: int  # the room's count when it arrived
    report: OnProgress
    is_cancelled: Callable[[], bool]
    is_withdrawn: Callable[[], bool]


async def perform(call: Call, services: Services) -> Result:
    command = call.command
    if isinstance(command, commands.Place | commands.Load) and (command.text or command.data):
        async with _one_of(call.room.loading, call.is_withdrawn):
            return await _perform(call, services)
    return await _perform(call, services)


async def _perform(call: Call, services: Services) -> Result:
    room, command, registry, sender = call.room, call.command, services.registry, call.sender
    queue = services.workers.files if _is_heavy(command, room.state.board) else room.slow_reads
    pattern = None
    if isinstance(command, commands.WithFile):
        pattern = await queue.run(lambda: queries.pattern_in(command, services.library))
    state, most_cells = room.state, services.limits.view_cells
    match command:
        case commands.Status():
            return await room.status()
        case commands.View():
            return await room.slow_reads.run(
                lambda: queries.render_view(
                    state, queries.view_of(command, state.board, most_cells)
                )
            )
        case commands.Export():
            return await queue.run(lambda: queries.export(state, command))
        case commands.Inspect() if pattern:
            return await queue.run(lambda: queries.inspect(state, pattern))
        case commands.Patterns():
            return await queue.run(lambda: queries.patterns(state, command, services.library))
        case commands.Identify():
            async with _one_of(room.identifying, call.is_cancelled):
                work = queries.identified(room.state, command, room.defaults)
                return await _in_slices(call, work, room.slow_reads)
        case commands.History():
            return await room.writer.between_turns(
                lambda game: queries.history(game.state, game.journal, command.limit)
            )
        case commands.Games():
            return Games(**asdict(await room.result()), games=await registry.games())
        case commands.Fork():
            await registry.fork(room, command.name, sender.maker_key)
            return await room.result()
        case commands.Delete():
            if sender.token_role is not Role.HOST and command.name != room.name:
                raise LifeError("forbidden", "you may delete only your own fork, from inside it")
            result = await room.result()
            await registry.delete(command.name)
            return result
        case commands.Explain():
            return await room.read(lambda state: queries.explained(state, command.at))
        case commands.Cursor():
            room.presence.point(sender, command.at, command.following)
            return await room.result()
        case commands.Remove():
            for member in room.presence.removable(command.person, by=sender):
                member.removed = True
                registry.disconnect_soon(member, CLOSE_REMOVED, "removed by a host")
            return await room.result()
        case commands.Who():
            people = [member.person for member in room.presence.members.values()]
            return Present(**asdict(await room.result()), people=people)
        case commands.Cancel() | commands.Unwatch():
            return await room.result()  # the connection has seen to these
    order = Submission(
        command,
        sender.name,
        time.time(),
        sender.role,
        pattern,
        ended=lambda: call.is_cancelled() or call.interruptions != room.interruptions(sender.role),
    )
    return await room.writer.submit(order, call.report, call.is_withdrawn)


def _is_heavy(command: commands.Command[Any], board: Board) -> bool:
    """Only heavy work waits behind other games' files."""
    if isinstance(command, commands.WithFile):
        content = command.text or command.data or ""
        return len(content) > SMALL_BYTES or content[:2] == b"\x1f\x8b"
    return isinstance(command, commands.Export) and board.nbytes > 16 * SMALL_BYTES


@asynccontextmanager
async def _one_of(places: asyncio.Semaphore, gives_up: Callable[[], bool]) -> AsyncIterator[None]:
    while True:
        with suppress(TimeoutError):
            async with asyncio.timeout(_PATIENCE_SECONDS):
                await places.acquire()
                break
        if gives_up():
            raise LifeError("cancelled", "ended before it was begun")
    try:
        yield
    finally:
        places.release()


async def _in_slices(
    call: Call, work: Generator[tuple[int, int], None, Result], queue: WorkQueue
) -> Result:
    """A long command that only reads, and so need not hold up the game."""

    def one_slice() -> tuple[int, int] | Result:
        deadline = time.monotonic() + SLICE_SECONDS
        try:
            while (progress := next(work)) and time.monotonic() < deadline:
                pass
        except StopIteration as end:
            result: Result = end.value
            return result
        return progress

    while not isinstance(reached := await queue.run(one_slice), Result):
        if call.is_cancelled():
            raise LifeError("cancelled", "ended before it was done")
        call.report(*reached)
    return reached
