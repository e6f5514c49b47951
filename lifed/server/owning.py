"""A daemon that owns games: everything that they need, put together."""

from functools import partial
from socket import socket

from lifed.engine.rules.book import RuleBook
from lifed.formats.library import Library
from lifed.server.delivery.peer import Peer
from lifed.server.delivery.sending import ViewQuota
from lifed.server.games.boards import InvitedBoards
from lifed.server.games.catalogue import Catalogue
from lifed.server.games.listing import Listing
from lifed.server.games.memory import Memory
from lifed.server.games.open_game import Resources
from lifed.server.games.registry import GameRegistry
from lifed.server.games.wall import Wall
from lifed.server.matches.ladder import SharedLadder
from lifed.server.metrics import Metrics
from lifed.server.net import listening
from lifed.server.net.access import Gate, Tokens
from lifed.server.net.enforcing import Enforcer
from lifed.server.net.handlers.calls import Services
from lifed.server.net.handlers.requests import serve_requests
from lifed.server.net.joining import Entrance, JoinRequest
from lifed.server.net.sharing import Sharing
from lifed.server.nodes import Nodes
from lifed.server.people.decisions import serve_decisions
from lifed.server.people.directory import Directory
from lifed.server.people.keeper import Keeper
from lifed.server.people.roll import Roll
from lifed.server.settings import Settings
from lifed.server.workers import Workers
from lifed.store.folder import Folder


class OwnGames:
    """The games of one data folder. It is a lone daemon's `Front`. The event loop owns it."""

    def __init__(
        self,
        settings: Settings,
        folder: Folder,
        tokens: Tokens | None,
        listener: socket,
        metrics: Metrics,
        nodes: Nodes,
    ) -> None:
        workers, limits = Workers(), settings.defaults.limits
        roll = Roll(folder.people, workers.queue())
        keeper, directory = Keeper(nodes, roll), Directory(roll)
        ladder = SharedLadder(folder.ladder, workers.queue(), nodes, keeper)
        memory = Memory(limits.memory_mib << 20, limits.share_percent)
        catalogue = Catalogue(folder, roll, limits, nodes)
        resources = Resources(workers, metrics, ViewQuota(limits.views), memory, catalogue, ladder)
        registry = GameRegistry(settings, folder, roll, resources, nodes)
        self.services = Services(
            registry,
            Library(settings.patterns, RuleBook(settings.rules)),
            workers,
            limits,
            metrics,
            memory,
            Sharing(tokens, partial(listening.sites_of, settings, listener)),
            roll,
            directory,
            Listing(nodes, registry, Wall(registry, roll, workers.queue())),
            ladder,
            nodes,
            keeper,
            Enforcer(nodes, keeper, roll, registry, directory),
            InvitedBoards(nodes, keeper, roll, catalogue),
        )
        serve_decisions(nodes, roll)
        serve_requests(self.services)
        self.entrance = Entrance(Gate(tokens, roll), self.services)

    async def start(self) -> None:
        self.services.enforcer.start()
        await self.services.registry.start()

    async def close(self) -> None:
        await self.services.registry.close()
        self.services.workers.close()

    def health(self) -> tuple[bool, str]:
        return True, "ok\n"

    async def admit(self, request: JoinRequest) -> str:
        nodes = self.services.nodes
        return await nodes.ask(nodes.name, request)

    async def serve(self, peer: Peer, node: str, request: JoinRequest) -> None:
        await self.entrance.serve(peer, lambda feed, window: feed.add(peer, window), request)
