"""What a file holds, whatever its format."""

from dataclasses import dataclass
from typing import NamedTuple

from lifed.engine.cells import Cells
from lifed.protocol.errors import LifeError
from lifed.protocol.geometry import Edge


class Grid(NamedTuple):
    """The board that a file asks for."""

    rows: int
    cols: int
    edge: Edge


@dataclass(frozen=True, eq=False)
class Pattern:
    cells: Cells
    name: str | None = None
    comments: tuple[str, ...] = ()
    grid: Grid | None = None
    run_for: int = 0  # the generations that a lab file asks for
    lines: Cells | None = None  # beside each cell of a list, its line in the file
    warnings: tuple[str, ...] = ()


def bad_line(number: int, cause: str) -> LifeError:
    return LifeError("bad_pattern", f"line {number}: {cause}")
