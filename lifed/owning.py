"""A daemon that owns games: the server and every feature, put together."""

from contextlib import suppress
from dataclasses import replace
from functools import partial
from socket import socket

from msgspec.structs import replace as with_fields

from lifed.base.errors import LifeError
from lifed.classroom import assigning, gradebook, inviting, wall
from lifed.classroom.attempts import Lesson
from lifed.classroom.solved import SolvedPuzzles
from lifed.classroom.tutor import Assigner, Tutor
from lifed.engine.rules.book import RuleBook
from lifed.formats.library import Library
from lifed.game import edits, selections
from lifed.game import settings as game_settings
from lifed.game.history import going_back, resetting, reverting
from lifed.matches import handlers as match_handlers
from lifed.matches import opening, playing, showing, stamps
from lifed.matches.feature import Matches
from lifed.matches.lobby import challenging, seeking, starting, watching
from lifed.matches.lobby.hosting import Hosting
from lifed.matches.referee import Referee
from lifed.matches.results import handlers as result_handlers
from lifed.matches.results import reviewing
from lifed.matches.results.archive_store import ARCHIVE, ArchiveStore
from lifed.matches.results.keeping import Clerk, Results
from lifed.matches.results.ladder import Ladder
from lifed.matches.results.ladder_store import LADDER, LadderStore
from lifed.matches.timing import ServedTime
from lifed.people import company, links, order, removals
from lifed.people.access import Tokens
from lifed.people.enforcing import Doorkeeper
from lifed.people.entrance import Entrance
from lifed.people.people import People
from lifed.people.privacy import Privacy
from lifed.people.roll import Roll
from lifed.people.sharing import Sharing
from lifed.people.store import PEOPLE, PeopleStore
from lifed.server import handlers as game_handlers
from lifed.server.calls import Handlers, Services
from lifed.server.delivery.peer import Peer
from lifed.server.delivery.sending import ViewQuota
from lifed.server.games.catalogue import Catalogue
from lifed.server.games.listing import Listing
from lifed.server.games.memory import Memory
from lifed.server.games.open_game import Resources
from lifed.server.games.registry import GameRegistry
from lifed.server.metrics import Metrics
from lifed.server.net import listening
from lifed.server.net.joining import JoinRequest
from lifed.server.nodes import Nodes
from lifed.server.questions import origin, outcomes, parent
from lifed.server.reaching import Ping, answer_ping
from lifed.server.settings import Settings
from lifed.server.workers import Workers
from lifed.store.store import Store

PARTS = PEOPLE, LADDER, ARCHIVE  # of the store, beside the games
FEATURES = (removals.Removals, Privacy, Matches, Lesson)
HANDLER_MODULES = (
    *(edits, selections, game_settings, going_back, resetting, reverting, game_handlers),
    *(origin, outcomes, parent),
    *(company, links, order, removals),
    *(match_handlers, opening, playing, showing, stamps, result_handlers, reviewing),
    *(challenging, seeking, starting, watching),
    *(assigning, gradebook, inviting, wall),
)


class OwnGames:
    """The games that one node owns. It is a lone daemon's `Front`. The event loop owns it."""

    def __init__(
        self,
        settings: Settings,
        store: Store,
        tokens: Tokens | None,
        listener: socket,
        metrics: Metrics,
        handlers: Handlers,
        nodes: Nodes,
    ) -> None:
        settings = replace(settings, defaults=replace(settings.defaults, features=FEATURES))
        workers, limits = Workers(), settings.defaults.limits
        self._store = store
        roll = Roll(PeopleStore(store), workers.queue())
        ladder = Ladder(LadderStore(store), workers.queue())
        archive = ArchiveStore(store, limits.archive_mib << 20)
        results = Results(nodes, ladder, archive, workers.queue())
        clock = ServedTime()
        memory = Memory(limits.memory_mib << 20, limits.share_percent)
        resources = Resources(
            workers,
            metrics,
            ViewQuota(limits.views),
            memory,
            Catalogue(store, roll, limits, nodes),
            handlers.by_command,
            [
                lambda game: Referee(workers.sliced, clock, lobby.is_online, game),
                partial(Clerk, results),
                partial(Tutor, roll),
                lambda game: Doorkeeper(self.people.enforcer.keep_private, game),
            ],
        )
        registry = GameRegistry(settings, store, resources, nodes)
        sites = partial(listening.sites_of, settings, listener)
        sharing = Sharing(tokens, sites, settings.public_url)
        self.people = People(nodes, roll, registry, sharing)
        self.assigner = Assigner(nodes, roll, registry)
        tiles = wall.Wall(nodes, registry, roll, workers.queue())
        hosting = Hosting(nodes, registry)
        seeks = seeking.Seeks(nodes, hosting, results)
        lobby = watching.Lobby(nodes, registry, self.people.directory, seeks)
        solved = SolvedPuzzles(store, workers.queue())
        others = (
            Listing(nodes, registry),
            self.people,
            results,
            hosting,
            seeks,
            lobby,
            tiles,
            solved,
        )
        library = Library(settings.patterns, RuleBook(settings.rules))
        self.services = Services(
            handlers,
            registry,
            library,
            workers,
            limits,
            metrics,
            memory,
            nodes,
            {type(each): each for each in others},
        )
        nodes.serve(Ping, answer_ping)
        order.serve_orders(nodes, registry, self.people.directory)
        self.entrance = Entrance(self.people, self.services)

    async def start(self) -> None:
        self.people.enforcer.start()
        self.assigner.start()
        await self.services.registry.start()

    async def close(self) -> None:
        await self.services.registry.close()
        if self.people.roll.spotlight and not self.services.nodes.name:  # the lesson is over
            with suppress(LifeError):
                await self.people.roll.change(lambda facts: with_fields(facts, spotlight=None))
        self.services.workers.close()

    def health(self) -> tuple[bool, str]:
        fault = self._store.fault()
        return True, f"degraded\n{fault}\n" if fault else "ok\n"

    async def admit(self, request: JoinRequest) -> str:
        nodes = self.services.nodes
        return await nodes.ask(nodes.name, request)

    async def serve(self, peer: Peer, node: str, request: JoinRequest) -> None:
        await self.entrance.serve(peer, lambda feed, window: feed.add(peer, window), request)
