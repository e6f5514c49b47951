"""Carrying out one command: at once if it only reads, else through the game's writer."""

import time
from collections.abc import Callable, Generator
from dataclasses import dataclass
from typing import Any

from msgspec.structs import asdict

from lifed.formats.library import Library
from lifed.game import queries
from lifed.game.explaining import explain
from lifed.game.game import Order
from lifed.game.identifying import identify
from lifed.protocol import commands
from lifed.protocol.errors import LifeError
from lifed.protocol.messages import Games, Present, Result
from lifed.server.crowd import Member
from lifed.server.lobby import Lobby
from lifed.server.room import Room
from lifed.server.workers import SLICE_SECONDS, Lane
from lifed.server.writer import OnProgress


@dataclass(frozen=True)
class Services:
    """What all connections share."""

    lobby: Lobby
    library: Library
    files: Lane


@dataclass
class Call:
    """A request under way."""

    command: commands.Command[Any]
    sender: Member
    room: Room
    stops: int  # the room's count when it arrived
    report: OnProgress
    is_cancelled: Callable[[], bool]


async def perform(call: Call, services: Services) -> Result:
    room, command, files, lobby = call.room, call.command, services.files, services.lobby
    pattern = None
    if isinstance(command, commands.WithFile):
        pattern = await files.run(lambda: queries.pattern_in(command, services.library))
    state = room.state
    match command:
        case commands.Status():
            return await room.status()
        case commands.View():
            return await room.reader.run(
                lambda: queries.look(state, queries.view_of(command, state.board))
            )
        case commands.Export():
            return await files.run(lambda: queries.export(state, command))
        case commands.Inspect() if pattern:
            return await files.run(lambda: queries.inspect(state, pattern))
        case commands.Patterns():
            return await files.run(lambda: queries.patterns(state, command, services.library))
        case commands.Identify():
            return await _in_slices(call, identify(state, command), files)
        case commands.History():
            return await room.writer.between_turns(
                lambda game: queries.history(game.state, game.journal, command.limit)
            )
        case commands.Games():
            return Games(**asdict(await room.result()), games=await lobby.games())
        case commands.Fork():
            await lobby.fork(room, command.name, call.sender.identity)
            return await room.result()
        case commands.Delete():
            result = await room.result()
            await lobby.delete(command.name)
            return result
        case commands.Explain():
            return await room.reader.run(lambda: explain(state, command.at))
        case commands.Cursor():
            room.crowd.point(call.sender, command.at)
            return await room.result()
        case commands.Who():
            people = [member.person for member in room.crowd.members.values()]
            return Present(**asdict(await room.result()), people=people)
        case commands.Cancel() | commands.Unwatch():
            return await room.result()  # the connection has seen to these
    order = Order(
        command,
        call.sender.name,
        time.time(),
        pattern,
        ended=lambda: call.is_cancelled() or call.stops != room.stops,
    )
    return await room.writer.submit(order, call.report)


async def _in_slices(
    call: Call, work: Generator[tuple[int, int], None, Result], lane: Lane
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

    while not isinstance(reached := await lane.run(one_slice), Result):
        if call.is_cancelled():
            raise LifeError("cancelled", "ended before it was done")
        call.report(*reached)
    return reached
