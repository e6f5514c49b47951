"""A game in memory: its writer, its frames and its presence."""

import asyncio
from collections.abc import Callable
from typing import TypeVar

from msgspec.structs import asdict

from lifed.engine.board import COPIES_AT_ONCE
from lifed.game import queries
from lifed.game.game import Game
from lifed.game.state import State
from lifed.protocol.messages import Event, Result, Role, Status, StatusChange
from lifed.server.delivery.peer import packet_of
from lifed.server.delivery.presence import Presence
from lifed.server.delivery.sending import Studio, ViewQuota
from lifed.server.games.memory import Memory
from lifed.server.games.writer import Writer
from lifed.server.metrics import Metrics
from lifed.server.workers import Workers
from lifed.store.journal import SqliteJournal

ValueT = TypeVar("ValueT")

_SMALL_BOARD_BYTES = 2**16
_HEAVY_AT_ONCE = 4


def _settings(state: State) -> object:
    return state.board.extent, state.board.edge, state.board.rule, state.rate, state.locked


class OpenGame:
    def __init__(
        self,
        name: str,
        game: Game,
        journal: SqliteJournal,
        workers: Workers,
        metrics: Metrics,
        quota: ViewQuota,
        memory: Memory,
    ) -> None:
        self.name = name
        self.journal = journal
        self._memory = memory
        memory.record(name, COPIES_AT_ONCE * game.state.board.nbytes)
        self.defaults = game.defaults
        self.maker = game.saved.maker
        self.slow_reads = workers.queue()  # for reads that may take a while
        self._quick_reads = workers.queue()
        self.studio = Studio(game.state, workers.queue(), metrics, quota)
        self.writer = Writer(game, workers.queue(), self._publish, metrics.tick_lateness.observe)
        self.presence = Presence(self._write_status)
        self.stops = 0  # how many `stop` requests have arrived; each ends the steps before it
        self.locks = 0  # and `lock` requests, which end those of all but hosts
        # Each of these holds a copy of the board, or a file's cells, until it is done.
        self.identifying = asyncio.Semaphore(_HEAVY_AT_ONCE)
        self.loading = asyncio.Semaphore(_HEAVY_AT_ONCE)

    @property
    def state(self) -> State:
        """The game as everyone may see it."""
        return self.studio.now[1]

    def interruptions(self, role: Role) -> int:
        return self.stops + self.locks * (role is not Role.HOST)

    async def read(self, read: Callable[[State], ValueT]) -> ValueT:
        """For a read that costs one look over the board: a small one is not worth a thread."""
        state = self.state
        if state.board.nbytes <= _SMALL_BOARD_BYTES:
            return read(state)
        return await self._quick_reads.run(lambda: read(self.state))

    async def status(self) -> Status:
        return await self.read(lambda state: queries.status(state, len(self.presence.viewers)))

    async def result(self) -> Result:
        return await self.read(State.result)

    async def close(self) -> None:
        self.presence.close()
        self.stops += 1
        await self.writer.close()
        await self._quick_reads.run(self.journal.close)
        self._memory.record(self.name, 0)

    def _publish(self, state: State, events: list[Event]) -> None:
        if _settings(state) != _settings(self.state):
            self.presence.status.mark_changed()
        self._memory.record(self.name, COPIES_AT_ONCE * state.board.nbytes)
        self.studio.show(state)
        self.presence.announce(events)

    async def _write_status(self) -> bytes:
        return packet_of(StatusChange(**asdict(await self.status())))
