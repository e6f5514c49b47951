"""What a replay costs, in slices of work, and so how far apart snapshots are."""

from lifed.engine.board import Board
from lifed.game.history.snapshots import Patch

# A snapshot is due when replaying since the last would take this many slices; more for a large
# board, so that writing them stays a small part of the work.
_SNAPSHOT_EFFORT = 10
_MOST_SNAPSHOT_EFFORT = 300
_SNAPSHOT_BYTES_A_SLICE = 25_000


def effort_of(patch: Patch, board: Board) -> float:
    """The slices that it takes to apply a patch to a board."""
    copied = board.nbytes / 50e6 if board.is_bounded else 0
    erased = 0.5 if patch.erase or patch.lift or patch.toggles else 0
    return 0.02 + len(patch.cells) / 100e3 + copied + erased


def spacing(snapshot: bytes) -> float:
    """The effort after which the next snapshot is due."""
    return max(
        _SNAPSHOT_EFFORT, min(len(snapshot) / _SNAPSHOT_BYTES_A_SLICE, _MOST_SNAPSHOT_EFFORT)
    )
