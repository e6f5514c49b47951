"""What is on the screen but not yet on the board: strokes, and a pattern about to be pasted."""

from dataclasses import dataclass, field, replace
from typing import Literal, Self

from msgspec.structs import replace as with_fields

from lifed.base.geometry import Cell, Region
from lifed.protocol import commands

_ANGLES: tuple[Literal[0, 90, 180, 270], ...] = (0, 90, 180, 270)


def line_between(start: Cell, end: Cell) -> list[Cell]:
    """Each cell touches the one before, at least by a corner.

    Halfway between two cells, it takes the lower or the right one, so a line is the same whichever
    way it is drawn. `tests/cases/lines.json` holds the page to the same.
    """
    down, across = end[0] - start[0], end[1] - start[1]
    steps = max(abs(down), abs(across))
    if not steps:
        return [start]

    def rounded(distance: int, step: int) -> int:
        return (2 * distance * step + steps) // (2 * steps)

    return [
        (start[0] + rounded(down, step), start[1] + rounded(across, step))
        for step in range(steps + 1)
    ]


def setting(cells: list[Cell], state: int) -> commands.Set:
    """The command that gives cells a state."""
    return commands.Set(cells, state > 0, state if state > 1 else None)


@dataclass(eq=False)
class Stroke:
    """It stays on the screen, whatever the game does, until a frame can show it."""

    state: int  # 0 erases
    cells: set[Cell] = field(default_factory=set)
    has_landed: bool = False


@dataclass(frozen=True)
class Ghost:
    """A pattern that follows the cursor until it is placed."""

    source: commands.Place  # the daemon does the real flipping and turning
    cells: list[Cell]  # once it is advanced, they may have left its box
    rows: int
    cols: int
    states: list[int] | None = None  # of `cells`, if there are more than two

    def rotated(self) -> Self:
        """A quarter turn clockwise."""
        return replace(
            self,
            source=with_fields(self.source, rotate=_ANGLES[(self.source.rotate // 90 + 1) % 4]),
            cells=[(col, self.rows - 1 - row) for row, col in self.cells],
            rows=self.cols,
            cols=self.rows,
        )

    def flipped(self) -> Self:
        """Left to right. The daemon flips first, and that reverses any turn."""
        source = with_fields(
            self.source,
            flip=None if self.source.flip else "horizontal",
            rotate=_ANGLES[-self.source.rotate // 90],
        )
        return replace(
            self, source=source, cells=[(row, self.cols - 1 - col) for row, col in self.cells]
        )

    def turned_as(self, source: commands.Place) -> Self:
        """This one has not been flipped or rotated yet."""
        turned = self.flipped() if source.flip else self
        for _ in range(source.rotate // 90 + 2 * (source.flip == "vertical")):
            turned = turned.rotated()
        return turned

    def region_at(self, cursor: Cell, board: Region) -> Region:
        """Around the cursor, but on the board."""
        top = max(board.top, min(cursor[0] - self.rows // 2, board.bottom - self.rows))
        left = max(board.left, min(cursor[1] - self.cols // 2, board.right - self.cols))
        return Region(top, left, self.rows, self.cols)
