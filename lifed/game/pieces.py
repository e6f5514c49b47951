"""Cells on their way to a board: advanced alone, turned, and pasted."""

from collections.abc import Generator
from typing import NamedTuple

from lifed.analysis.turns import turn_of
from lifed.base.budget import check_wanted, current_budget
from lifed.base.errors import LifeError
from lifed.base.geometry import PLANE, Region
from lifed.base.limits import MAX_GENERATION
from lifed.engine.board import Board, Progress
from lifed.engine.cells import Contents, as_cells, bounds_of, from_columns
from lifed.engine.rules.rule import Rule
from lifed.formats.saving.bands import listed
from lifed.game.defaults import Defaults
from lifed.game.history.details import Transformation
from lifed.game.history.snapshots import Patch


class Piece(NamedTuple):
    """Cells, and the frame that they turn within. Once advanced, they may lie outside it."""

    contents: Contents
    frame: Region

    @classmethod
    def of(cls, contents: Contents) -> "Piece":
        return cls(contents, bounds_of(contents.cells) or Region(0, 0, 0, 0))

    @property
    def bounds(self) -> Region | None:
        return bounds_of(self.contents.cells)

    def advanced(
        self, generations: int, board: Board, defaults: Defaults
    ) -> Generator[Progress, None, "Piece"]:
        """As it is after so many generations alone on the plane. It yields between slices."""
        if not generations:
            return self
        if generations > MAX_GENERATION:
            raise LifeError("too_big", "that is past the generation limit of 10^60")
        if board.fills_space:
            raise LifeError("unsupported", "under B0, a part of a bounded board cannot run alone")
        plane, done = Patch.of(self.contents).applied_to(defaults.plane(board.rule)), 0
        while done < generations:
            plane, stepped, _ = plane.advance(generations - done, defaults.threads)
            current_budget().claim("piece", plane.nbytes)
            done += stepped
            if done < generations:
                yield done, generations
        return Piece(listed(plane, None), self.frame)

    def turned(self, flip: str | None, rotate: int, rule: Rule) -> "Piece":
        """Flipped, then turned clockwise about the middle of its frame.

        An odd by even frame has no cell-aligned middle. Its shift is rounded towards zero, so that
        the next quarter turn, either way, takes the same shift back. A turn that the rule lacks
        is refused.
        """
        (cells, states), frame = self
        states = turn_of(rule, flip, rotate).states[states]
        check_wanted()
        rows, cols = (cells - as_cells([frame.top, frame.left])).T
        if flip == "horizontal":
            cols = frame.cols - 1 - cols
        elif flip == "vertical":
            rows = frame.rows - 1 - rows
        for _ in range(rotate // 90):
            check_wanted()
            rows, cols = cols, frame.rows - 1 - rows
            shift = abs(frame.rows - frame.cols) // 2
            down = shift if frame.rows > frame.cols else -shift
            frame = Region(frame.top + down, frame.left - down, frame.cols, frame.rows)
        check_wanted()
        turned = Piece(
            Contents(from_columns(rows, cols), states), frame.moved(-frame.top, -frame.left)
        )
        return turned.moved(frame.top, frame.left)

    def moved(self, down: int, across: int) -> "Piece":
        check_wanted()
        cells, states = self.contents
        moved = Contents(cells + as_cells([down, across]), states)
        return Piece(moved, self.frame.moved(down, across))

    def pasted(self, mode: str, box: Region | None) -> Patch:
        """The patch that puts it on a board. `box` is what the mode `copy` overwrites."""
        check_wanted()
        erase = box if mode == "copy" else None
        return Patch.of(self.contents)._replace(erase=erase, toggles=mode == "xor")


def transformed(
    board: Board, change: Transformation, defaults: Defaults, carried: Contents | None = None
) -> Generator[Progress, None, tuple[Patch, Region]]:
    """The patch that transforms a region of this board, and the region that its cells then have.

    That region may hang over the rim, so that turning it back brings it to where it was.
    """
    source = change.region.overlap(board.extent)
    piece = Piece(carried or listed(board, source), change.region)
    piece = yield from piece.advanced(change.advance, board, defaults)
    piece = piece.turned(change.flip, change.rotate, board.rule).moved(*change.move)
    board.check_holds(piece.contents.cells)
    region = piece.frame.joined(piece.bounds or piece.frame).overlap(PLANE)
    patch = piece.pasted(change.mode, region.overlap(board.extent))
    return patch._replace(lift=source), region
