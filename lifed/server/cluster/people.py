"""Keeping people the same at every owner.

The owner that holds the claim `people` is the *keeper*: its people.db and ladder.db count for the
whole cluster. Every other owner has a copy of the roll, and so can judge tokens without it. A
command tells the running owners of its change at once; the loops here make up for what they miss.
"""

import asyncio
import logging
from collections.abc import Awaitable, Callable

from lifed.base.errors import LifeError
from lifed.server.cluster.owners import ClusterNodes
from lifed.server.net.handlers.calls import Services
from lifed.server.nodes import Request
from lifed.server.supervisor import Supervisor
from lifed.store.folder import Folder

log = logging.getLogger(__name__)

KEEPER = "people"  # the key that the keeper claims
_COPY_FILE = "people-copy.db"
_CHECK_SECONDS = 0.5


class NameHosts(Request[list[tuple[str, str]]], frozen=True):
    """Asks a node for the name and the author's key of each host who is there."""


class SharedPeople:
    """One owner's part in that. The event loop owns it."""

    def __init__(self, nodes: ClusterNodes, services: Services, folder: Folder) -> None:
        self._nodes = nodes
        self._services = services
        self._folder = folder
        self._copy = folder.people.beside(_COPY_FILE)
        self._unenforced = False
        self._version = services.roll.version
        nodes.serve(NameHosts, self._name_hosts)

    async def join(self) -> None:
        """Become the keeper, or copy its roll. This comes before any game is opened."""
        # A node with a copy knows that there is a keeper, even if NATS has forgotten it.
        if not self._copy.exists:
            await self._nodes.keys.claim(KEEPER)
        self._find_keeper()
        if self._services.keeper.is_here:
            await self._services.roll.save_secret()
        for warning in await self._services.keeper.try_to_catch_up():
            log.warning("%s", warning)

    def keep_up(self, tasks: Supervisor) -> None:
        """Each duty has a loop of its own, so that a silent node holds up no other."""
        duties = [self._follow_keeper, self._enforce, self._assign]
        if self._services.sharing.tokens:  # without them, anyone may be a host
            duties.append(self._reserve_names_of_hosts)
        for duty in duties:
            tasks.start(_repeat(duty))

    def _find_keeper(self) -> None:
        keeper, roll, keys = self._services.keeper, self._services.roll, self._nodes.keys
        holder = self._nodes.name if KEEPER in keys.held else keys.heard.get(KEEPER)
        if roll.is_copy:
            keeper.node = holder if holder != self._nodes.name else None
        elif KEEPER not in keys.held:
            keeper.node = holder
            if self._folder.people.exists or self._folder.ladder.exists:
                log.warning(
                    "another node keeps the cluster's people and ratings, so people.db and "
                    "ladder.db in %s are not used. They are left as they are",
                    self._folder.path,
                )
            roll.become_copy(self._copy)

    async def _follow_keeper(self) -> None:
        self._find_keeper()
        if self._services.keeper.is_here:
            await self._services.boards.place_unclaimed()
        else:
            await self._services.keeper.catch_up()

    async def _enforce(self) -> None:
        """It waits a turn, since a command's own request also tells people who did it."""
        if self._unenforced:
            self._services.enforcer.enforce()
        version = self._services.roll.version
        self._unenforced, self._version = version != self._version, version

    async def _assign(self) -> None:
        if self._services.enforcer.owes_assignment:
            for warning in await self._services.enforcer.give_assignment():
                log.warning("%s", warning)

    async def _reserve_names_of_hosts(self) -> None:
        answers = await self._nodes.ask_all(NameHosts())
        del answers[self._nodes.name]
        hosts = [host for answer in answers.values() for host in answer]
        self._services.directory.set_hosts_elsewhere(hosts)

    async def _name_hosts(self, request: NameHosts) -> list[tuple[str, str]]:
        return self._services.directory.hosts


async def _repeat(duty: Callable[[], Awaitable[None]]) -> None:
    """A failure is logged once, however long it lasts."""
    has_failed = False
    while True:
        await asyncio.sleep(_CHECK_SECONDS)
        try:
            await duty()
        except LifeError as error:
            if not has_failed:
                log.warning("%s", error)
            has_failed = True
        else:
            has_failed = False
