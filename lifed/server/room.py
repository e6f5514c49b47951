"""A game in memory: its writer, its frames and its crowd."""

from msgspec.structs import asdict

from lifed.game import queries
from lifed.game.game import Game
from lifed.game.state import State
from lifed.protocol.messages import Event, Result, Status, StatusChange
from lifed.server.crowd import Crowd
from lifed.server.frames import Studio
from lifed.server.peer import packet_of
from lifed.server.workers import Workers
from lifed.server.writer import Writer
from lifed.store.journal import SqliteJournal


def _settings(state: State) -> object:
    return state.board.extent, state.board.edge, state.board.rule, state.rate


class Room:
    def __init__(self, name: str, game: Game, journal: SqliteJournal, workers: Workers) -> None:
        self.name = name
        self.journal = journal
        self.reader = workers.lane()
        self.studio = Studio(game.state, workers.lane())
        self.writer = Writer(game, workers.lane(), self._publish)
        self.crowd = Crowd(self._write_status)
        self.stops = 0  # how many `stop` requests have arrived; each ends the steps before it

    @property
    def state(self) -> State:
        """The game as everyone may see it."""
        return self.studio.now[1]

    async def status(self) -> Status:
        return await self.reader.run(lambda: queries.status(self.state, len(self.crowd.viewers)))

    async def result(self) -> Result:
        return await self.reader.run(self.state.result)

    async def close(self) -> None:
        self.crowd.close()
        self.stops += 1
        await self.writer.close()
        await self.reader.run(self.journal.close)

    def _publish(self, state: State, events: list[Event]) -> None:
        if _settings(state) != _settings(self.state):
            self.crowd.status.stir()
        self.studio.show(state)
        if events and self.crowd.viewers:
            news = b"".join(map(packet_of, events))
            for peer in self.crowd.viewers:
                peer.push(news)

    async def _write_status(self) -> bytes:
        return packet_of(StatusChange(**asdict(await self.status())))
