"""Stepping ahead in strides, to learn whether a board repeats, and from which generation.

Up to a *horizon*, the board is sampled once a stride. Then it is sampled at each generation of one
more stride. If it has begun to repeat by the horizon, with any period, two of the samples are a
period apart. So a horizon of a million generations takes about two thousand samples.
Most that do not repeat are spared those, since they grow (`growth.py`).
"""

import math
from collections.abc import Iterator

from lifed.analysis.fingerprints import fingerprint, hash_of_shape, is_torus, quick_bounds
from lifed.analysis.growth import outgrows, spreads_for_ever
from lifed.analysis.stepping import Work, first_age, stepped
from lifed.base.geometry import UNBOUNDED, Cell
from lifed.engine.board import Board, Progress

_HORIZON_GROWTH = 16
_FIRST_GROWTH_CHECK = 32  # an age; the later ones double
_MOST_HASHED_CELLS = 2**18

Sample = tuple[bytes, Cell | None]  # a digest, and where the cells lie unless that is the plane
_DEAD: Sample = b"", None


def scout(board: Board, limit: int) -> Work[tuple[int, Board] | None]:
    """An age before which the board repeats nothing, and the board at that age.

    It gives None if the board neither repeats nor dies out within the limit.
    """
    is_plane = board.shape == UNBOUNDED
    if not is_plane and not is_torus(board) and (board.shape.joins_edges or not board.is_bounded):
        return 0, board
    seen: dict[bytes, tuple[int, Cell | None]] = {}
    later, age = board, 0
    checked_age, checked_bounds = 0, None
    for next_age in _sampled_ages(limit):
        progress = min(age, limit), limit
        later, age = (yield from stepped(later, next_age - age, progress)), next_age
        if not is_plane and not is_torus(board) and later.bounds != board.bounds:
            return 0, board  # it may be a spaceship only until it meets the edge
        digest, corner = yield from _sample(later, progress)
        if digest in seen:
            earlier_age, earlier_corner = seen[digest]
            if corner != earlier_corner:
                return 0, board  # it has moved, and a torus may show that at some ages only
            return (yield from _start_of_cycle(board, earlier_age, age - earlier_age, progress))
        seen[digest] = age, corner
        if is_plane and age >= max(2 * checked_age, _FIRST_GROWTH_CHECK):
            if not checked_age and (yield from outgrows(board, limit)):
                return None
            bounds, since = quick_bounds(later), age - checked_age
            if (yield from spreads_for_ever(later, bounds, checked_bounds, since, progress)):
                return None
            checked_age, checked_bounds = age, bounds
    return None


def _sampled_ages(limit: int) -> Iterator[int]:
    age, horizon = 0, 1
    while True:
        horizon = min(horizon * _HORIZON_GROWTH, limit)
        stride = 1 << math.isqrt(max(horizon - 1, 1)).bit_length()
        yield from range(age, horizon, stride)
        yield from range(max(age, horizon), horizon + stride)
        if horizon == limit:
            return
        age = horizon + stride


def _sample(board: Board, progress: Progress) -> Work[Sample]:
    if not board.population and not board.fills_space:
        return _DEAD
    if (
        board.shape == UNBOUNDED
        and board.rule.states == 2
        and not board.rule.is_triangular
        and board.population <= _MOST_HASHED_CELLS
    ):
        yield progress
        return hash_of_shape(board) + bytes([board.rule.is_odd]), None
    digest, corner = yield from fingerprint(board, progress)
    return digest, None if board.shape == UNBOUNDED else corner


def _start_of_cycle(
    board: Board, latest: int, multiple: int, progress: Progress
) -> Work[tuple[int, Board]]:
    """The board is in its cycle by the age `latest`, and its period divides `multiple`."""

    def is_in_cycle(candidate: Board, _: int) -> Work[bool]:
        later = yield from stepped(candidate, multiple, progress)
        if later.population != candidate.population:
            return False
        return (yield from _sample(candidate, progress)) == (yield from _sample(later, progress))

    if not latest or (yield from is_in_cycle(board, 0)):
        return 0, board
    return (yield from first_age(board, range(latest), is_in_cycle, progress))
