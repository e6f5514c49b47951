"""Which games there are, whose they are, and what they hold of the disk."""

import logging
import threading
from collections.abc import Iterator
from contextlib import contextmanager

from lifed.base.errors import LifeError
from lifed.base.limits import MAIN_GAME, Limits
from lifed.base.text import counted
from lifed.game.history.journal import Head, Owner
from lifed.protocol.messages import Role
from lifed.server.games.shares import Shares, payer_of
from lifed.server.nodes import Nodes
from lifed.server.people.names import shortened
from lifed.server.people.roll import Roll
from lifed.store.folder import Folder

log = logging.getLogger(__name__)


def maker_in(head: Head) -> str | None:
    """The guest's key of whoever made a fork before games had owners."""
    if head.maker is None:
        return None
    address, _, name = head.maker.partition(" ")
    return f"{address} {shortened(name)}"


def owner_in(head: Head) -> Owner | None:
    """A maker may have been a host, so their fork counts against no share, and always opens."""
    maker = maker_in(head)
    if head.owner or maker is None:
        return head.owner
    return Owner(f"guest {maker}", maker.partition(" ")[2] or "a guest", None, is_daemon_host=True)


class Catalogue:
    """Knows every game: stored, in memory, or promised by an invitation.

    The event loop owns it, but any thread may call `check_disk`.
    """

    def __init__(self, folder: Folder, roll: Roll, limits: Limits, nodes: Nodes) -> None:
        self._folder = folder
        self._nodes = nodes
        self._roll = roll
        self.owners: dict[str, Owner | None] = {}
        self._count = Shares(limits.games, limits.share_percent, lambda n: counted(n, "game"))
        self._disk = Shares(
            limits.disk_mib << 20, limits.share_percent, lambda n: f"{n / 2**20:,.4g} MiB of disk"
        )
        self._disk_lock = threading.Lock()

    def read_folder(self) -> list[str]:
        """Learn of the stored games, and give those that have work to go on with."""
        running = []
        for name in self._folder.names():
            try:
                head, size = self._folder.head_and_size(name)
            except LifeError as error:
                if name != MAIN_GAME:  # which says so itself, as it fails to open
                    log.error("%s", error)
                head, size = None, 0
            self.add(name, owner_in(head) if head else None)
            self.record_disk(name, size)
            running += [name] if head and (head.running or head.unrated) else []
        self.add_invited_boards()
        return running

    def exists(self, name: str) -> bool:
        return name in self.owners or self._folder.holds(name)

    def exists_anywhere(self, name: str) -> bool:
        return self.exists(name) or self._is_elsewhere(name)

    def is_taken(self, name: str) -> bool:
        is_promised = self._roll.owner_of(name) is not None
        return is_promised or self.exists_anywhere(name)

    def add(self, name: str, owner: Owner | None) -> None:
        """An invited person's own board is theirs, but it was a host who asked for it."""
        invited = self.invited_owner(name)
        self.owners[name] = invited or owner
        self._count.record(name, None if invited else payer_of(owner), 1)

    def add_invited_boards(self) -> None:
        for record in self._roll.invited:
            assert record.game
            if self._nodes.owns(record.game):
                self.add(record.game, None)

    def invited_owner(self, name: str) -> Owner | None:
        record = self._roll.owner_of(name)
        if record is None:
            return None
        return Owner(record.identity, record.name, record.identity, record.role is Role.HOST)

    def forget(self, name: str) -> None:
        """The game has no file now. An invitation still promises its board."""
        self.record_disk(name, 0)
        record = self._roll.owner_of(name)
        if not record or record.dismissed or not self._nodes.owns(name):
            self.owners.pop(name, None)
            self._count.record(name, None, 0)

    @property
    def room(self) -> int:
        """How many more games there may be here."""
        return max(0, self._count.room("", None).most)

    def check_room(self, count: int, payer: str | None = None) -> None:
        """Refuse so many more games, if they would pass a limit."""
        room = self._count.room("", payer)
        if count and count > room.most:
            advice = "delete some" if room.is_share else "a host can delete some"
            raise LifeError("too_big", f"over {room.limit}: {advice}")

    @contextmanager
    def making(self, name: str, owner: Owner | None, size: int = 0) -> Iterator[None]:
        """Counts a game from before it is made, so that many at once cannot pass a limit."""
        if self.exists(name):
            yield
            return
        if name != MAIN_GAME:
            self.check_room(1, payer_of(owner))
        self.add(name, owner)
        try:
            if size:
                self.check_disk(name, size)
                self.record_disk(name, size)
            yield
        except BaseException:
            self.forget(name)
            raise

    def _is_elsewhere(self, name: str) -> bool:
        return name in self._nodes.claims and not self._nodes.owns(name)

    def payer_for(self, name: str) -> str | None:
        return payer_of(self.owners.get(name))

    def disk_of(self, name: str) -> int:
        return self._disk.held_by(name)

    def record_disk(self, name: str, size: int) -> None:
        with self._disk_lock:
            self._disk.record(name, self.payer_for(name), size)

    def check_disk(self, name: str, more: int = 1) -> None:
        with self._disk_lock:
            room, held = self._disk.room(name, self.payer_for(name)), self._disk.held_by(name)
        if held + more > room.most:
            raise LifeError("too_big", f"over {room.limit}: delete a game that is not needed")
