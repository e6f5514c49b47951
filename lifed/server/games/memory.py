"""The one limit on memory: for all games' boards, and for what requests hold meanwhile."""

import asyncio
import ctypes
import sys
import threading
import time
from contextlib import suppress

from lifed.base.budget import MemoryBusy, Withdrawn, current_budget
from lifed.base.compiling import ImpatientBudget
from lifed.base.errors import LifeError
from lifed.game.cancellation import CancelToken, Cause
from lifed.server.games.shares import Room, Shares

UNCOUNTED_BYTES = 2**16  # a request may hold this much without a loan
_SMALL_LOANS_THAT_FIT = 16
_LONGEST_WAIT_SECONDS = 30
_RETRY_SECONDS = 0.05
_LARGE_BLOCK_BYTES = 12 * 2**20  # smaller boards are copied too often to get fresh pages each time
_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD = -1, -3


def give_large_blocks_back() -> None:
    """Have glibc return a large block to the system as soon as it is freed.

    Left alone, it lets each thread keep up to 64 MiB, which the limit knows nothing of.
    """
    if sys.platform == "linux":
        with suppress(AttributeError):  # another C library
            set_option = ctypes.CDLL(None).mallopt
            set_option(_M_MMAP_THRESHOLD, _LARGE_BLOCK_BYTES)
            set_option(_M_TRIM_THRESHOLD, 2 * _LARGE_BLOCK_BYTES)


def _check_fits(wanted: int, room: Room) -> None:
    if room.is_share and wanted > room.most:
        raise LifeError("too_big", f"over {room.limit}: use a smaller board, or delete a game")


class Memory:
    """Counts the bytes that games and requests hold against one limit. Any thread may call it."""

    def __init__(self, most: int, share_percent: int = 100) -> None:
        self._most = most
        self._boards = Shares(most, share_percent, lambda n: f"{n / 2**20:,.4g} MiB of memory")
        self._lent = 0  # to requests
        self._lock = threading.Lock()

    def reserve(self, game: str, wanted: int, payer: str | None = None) -> int:
        """The most that a game may have now. If that covers `wanted`, it is held for the game.

        If it is the payer's share that does not cover it, this refuses.
        """
        with self._lock:
            own, room = self._boards.held_by(game), self._boards.room(game, payer)
            if wanted > own:
                _check_fits(wanted, room)
            left = max(own, min(room.most, self._most - self._boards.total - self._lent + own))
            if own < wanted <= left:
                self._boards.record(game, payer, wanted)
            return left

    def check_share(self, payer: str | None, wanted: int) -> None:
        """Refuse another game of this size, if its payer's share has no room for it now."""
        with self._lock:
            _check_fits(wanted, self._boards.room("", payer))

    def record(self, game: str, held: int, payer: str | None = None) -> None:
        """What a game really has, now that its turn is over."""
        with self._lock:
            self._boards.record(game, payer, held)

    def held_by(self, game: str) -> int:
        return self._boards.held_by(game)

    def beside_boards(self) -> int:
        """The most that requests could hold now."""
        return self._most - self._boards.total

    def lend(self, own: int, wanted: int) -> None:
        """Change a request's loan from `own` bytes to `wanted`. Shrinking always works.

        Once others have half of what the boards leave, large loans wait, so that boards can still
        grow. The third quarter is for small ones, so that nobody's edit waits for a large export.
        """
        with self._lock:
            if wanted > own:
                free, others = self.beside_boards(), self._lent - own
                limit = f"the memory limit of {self._most >> 20:,} MiB"
                if wanted > free:
                    needs = f"that needs about {wanted / 2**20:,.0f} MiB"
                    raise LifeError("too_big", f"{needs}, which is more than is left of {limit}")
                is_small = wanted <= (free * 3 // 4 - others) // _SMALL_LOANS_THAT_FIT
                if others + wanted > free or (2 * others > free and not is_small):
                    raise MemoryBusy(wanted, f"other requests have filled {limit}: try again soon")
            self._lent += wanted - own


class Loan(ImpatientBudget):
    """The memory that one request holds. Only one thread at a time works for a request."""

    def __init__(self, memory: Memory, plane_bytes: int) -> None:
        self.plane_bytes = plane_bytes
        self.token = CancelToken()  # of the request, once that is under way
        self._memory = memory
        self._claims: dict[str, int] = {}
        self._held = 0

    def check_wanted(self) -> None:
        if (cause := self.token.cause) and cause.withdraws:
            raise Withdrawn(cause.refusal)

    def claim(self, purpose: str, nbytes: int) -> None:
        if nbytes <= UNCOUNTED_BYTES:
            return
        if current_budget() is self:  # so that `run` is there to catch it
            self.check_wanted()
        if nbytes <= self._claims.get(purpose, 0):
            return
        claims = self._claims | {purpose: nbytes}
        self._resize(max(self._held, sum(claims.values())))
        self._claims = claims

    def shortfall(self, nbytes: int) -> int:
        return max(0, nbytes - self._memory.beside_boards())

    def keep_only(self, nbytes: int) -> None:
        """The work is over, and all that remains of it is so large."""
        self._claims = {}
        self._resize(nbytes if nbytes > UNCOUNTED_BYTES else 0)

    async def wait_for(self, wanted: int, token: CancelToken, is_read: bool) -> None:
        """Hold so many bytes, for the work to start again. It holds none while it waits."""
        self.keep_only(0)
        deadline = time.monotonic() + _LONGEST_WAIT_SECONDS
        while True:
            await asyncio.sleep(_RETRY_SECONDS)
            token.check_wanted()
            if is_read and token.cause is Cause.DISCONNECTED:
                token.check()
            try:
                return self._resize(wanted)
            except MemoryBusy as busy:
                if time.monotonic() > deadline:
                    raise LifeError(busy.reason, busy.message) from None

    def _resize(self, wanted: int) -> None:
        if wanted != self._held:
            self._memory.lend(self._held, wanted)
            self._held = wanted
