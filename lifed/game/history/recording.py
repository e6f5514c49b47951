"""A stretch of history that has been read out of its journal."""

from collections.abc import Generator
from typing import NamedTuple

from lifed.engine.board import Board, Progress
from lifed.game.history.snapshots import Patch


class Recording(NamedTuple):
    """All that leads to one earlier board, so that any thread can find it without the journal."""

    board: Board
    start: int  # its generation
    patches: list[tuple[int, Patch]]  # each with its generation
    end: int

    def played(self) -> Generator[Progress, None, Board]:
        board, generation = self.board, self.start
        for stop, patch in [*self.patches, (self.end, None)]:
            while generation < stop:
                board, done, _ = board.advance(stop - generation)
                generation += done
                yield generation - self.start, self.end - self.start
            if patch:
                board = patch.applied_to(board)
        return board
