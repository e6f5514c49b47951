"""Proving that a pattern on the plane does not repeat, because it grows."""

from collections.abc import Iterator

from lifed.analysis.fingerprints import normalised, quick_bounds, setting_of
from lifed.analysis.stepping import Work, stepped
from lifed.base.geometry import Cell, Region
from lifed.engine.board import Board, Progress

_LEAST_STRIDE = 64  # in shorter steps a plane may leave its tree
_LEAST_LIMIT = 512  # below it, there are too few generations for such strides to tell
_PATIENCE = 4  # it is given up at so many times the age at which it last grew
_MANY_CELLS = 2**13
_LONGEST_FRONT_WATCH = 16  # in generations


def outgrows(board: Board, limit: int) -> Work[bool]:
    """Whether it is seen to become larger than it can have been at any age up to the limit.

    Had it repeated by then, it would have only those sizes for ever. A few samples are enough to
    bound them, since a side moves at most at the speed of light.
    """
    if limit < _LEAST_LIMIT:
        return False
    most_cells = max(2 * board.population, _MANY_CELLS)  # with more, samples are the lesser cost
    most_rows = most_cols = record = record_age = age = 0
    earlier, earlier_age = None, 0
    for next_age in _ages(limit):
        progress = min(age, limit), limit
        bounds = quick_bounds(board)
        if not bounds or bounds == earlier or board.population > most_cells:
            return False
        if age < limit:
            spread = 2 * board.rule.reach * (min(next_age, limit) - age)
            most_rows = max(most_rows, bounds.rows + spread)
            most_cols = max(most_cols, bounds.cols + spread)
        elif bounds.rows > most_rows or bounds.cols > most_cols:
            return True
        if (yield from spreads_for_ever(board, bounds, earlier, age - earlier_age, progress)):
            return True
        if bounds.rows + bounds.cols > record:
            record, record_age = bounds.rows + bounds.cols, age
        if age >= min(2 * limit, _PATIENCE * max(record_age, _LEAST_STRIDE)):
            return False
        earlier, earlier_age = bounds, age
        board, age = (yield from stepped(board, next_age - age, progress)), next_age
    return False


def _ages(limit: int) -> Iterator[int]:
    """They are closest together near the limit. HashLife takes each stride in one jump."""
    age = 0
    while True:
        stride = max(min(age, max(abs(limit - age) // 3, limit // 8)), _LEAST_STRIDE)
        age += 1 << stride.bit_length() - 1
        yield age


def spreads_for_ever(
    board: Board,
    bounds: Region | None,
    earlier: Region | None,
    generations: int,
    progress: Progress,
) -> Work[bool]:
    """Whether two opposite sides advance at the speed of light, and provably always will."""
    reach = board.rule.reach
    if not bounds or not earlier:
        return False
    top, left, rows, cols = bounds.top, bounds.left, bounds.rows, bounds.cols
    if rows - earlier.rows > 1.5 * reach * generations:
        north, south = (Region(row, left, reach, cols) for row in (top, bounds.bottom - reach))
        if (yield from _lasts(board, north, (-reach, 0), progress)) and (
            yield from _lasts(board, south, (reach, 0), progress)
        ):
            return True
    if cols - earlier.cols > 1.5 * reach * generations:
        west, east = (Region(top, col, rows, reach) for col in (left, bounds.right - reach))
        return (yield from _lasts(board, west, (0, -reach), progress)) and (
            yield from _lasts(board, east, (0, reach), progress)
        )
    return False


def _lasts(board: Board, front: Region, step: Cell, progress: Progress) -> Work[bool]:
    """Whether a pattern's outermost strip repeats as it advances. Nothing behind can catch it."""
    down, across = (0 if each else board.rule.reach for each in step)
    seen = set()
    for _ in range(_LONGEST_FRONT_WATCH):
        board = board.cleared().with_contents(board.contents(front))
        if not board.population:
            return False
        (cells, states), corner = normalised(board)
        depth = corner[0] - front.top if step[0] else corner[1] - front.left
        shape = cells.tobytes(), states.tobytes(), depth, setting_of(board, corner)
        if shape in seen:
            return True
        seen.add(shape)
        board = yield from stepped(board, 1, progress)
        front = Region.between(
            front.top - down, front.left - across, front.bottom + down, front.right + across
        ).moved(*step)
    return False
