"""A game, and the people who are in it."""

import asyncio

from msgspec.structs import asdict

from lifed.game import queries
from lifed.game.game import Game
from lifed.game.state import State
from lifed.protocol.messages import Event, Result, Status, StatusChange
from lifed.server.frames import Studio
from lifed.server.peer import Peer, packet_of
from lifed.server.workers import Workers
from lifed.server.writer import Writer
from lifed.store.journal import SqliteJournal

# News for everyone waits longer in a larger crowd, so that joins never cost viewers² messages.
_NEWS_DELAY_SECONDS = 0.05
_NEWS_DELAY_A_VIEWER_SECONDS = 0.002


def _settings(state: State) -> object:
    return state.board.extent, state.board.edge, state.board.rule, state.rate


class Room:
    def __init__(self, name: str, game: Game, journal: SqliteJournal, workers: Workers) -> None:
        self.name = name
        self.journal = journal
        self.visitors = 0
        self.peers: set[Peer] = set()
        self.reader = workers.lane()
        self.studio = Studio(game.state, workers.lane())
        self.writer = Writer(game, workers.lane(), self._publish)
        self.stops = 0  # how many `stop` requests have arrived; each ends the steps before it
        self._audience: set[Peer] = set()
        self._guests = 0
        self._has_news = asyncio.Event()
        self._announcer = asyncio.create_task(self._announce())

    @property
    def state(self) -> State:
        """The game as everyone may see it."""
        return self.studio.now[1]

    def guest_name(self) -> str:
        self._guests += 1
        return f"guest-{self._guests}"

    async def status(self) -> Status:
        return await self.reader.run(lambda: queries.status(self.state, len(self._audience)))

    async def result(self) -> Result:
        return await self.reader.run(self.state.result)

    def set_watching(self, peer: Peer, watching: bool) -> None:
        if watching != (peer in self._audience):
            self._audience ^= {peer}
            self._has_news.set()

    async def close(self) -> None:
        self._announcer.cancel()
        self.stops += 1
        await self.writer.close()
        await self.reader.run(self.journal.close)

    def _publish(self, state: State, events: list[Event]) -> None:
        if _settings(state) != _settings(self.state):
            self._has_news.set()
        self.studio.show(state)
        if events:
            self._tell(b"".join(map(packet_of, events)))

    def _tell(self, data: bytes) -> None:
        for peer in self._audience:
            peer.push(data)

    async def _announce(self) -> None:
        while True:
            await self._has_news.wait()
            crowd = len(self._audience)
            await asyncio.sleep(_NEWS_DELAY_SECONDS + crowd * _NEWS_DELAY_A_VIEWER_SECONDS)
            self._has_news.clear()
            self._tell(packet_of(StatusChange(**asdict(await self.status()))))
