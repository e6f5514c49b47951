"""Where a cluster that repeats will be, and whether anything will come near it."""

import math
from typing import Any

import numpy as np

from lifed.engine.ash.field import CELLS, Field, has_cells_in
from lifed.engine.kernels.jit import helper

# The box holds its traces. If it `repeats`, it does so `span` generations after `generation`,
# moved `down` and `across`. Its `count` live cells at the end are listed from `first` on, and the
# `key` is a hash of their shape. A spaceship `is_off` once it has been taken off the field.
_FIELDS = "top left bottom right repeats generation span down across first count key is_off"
CLUSTER = np.dtype([(name, np.int64) for name in _FIELDS.split()])
Cluster = Any

_REACH = 2  # cells that are further apart than this have no neighbour in common


@helper
def moves(cluster: Cluster) -> bool:
    return bool(cluster.down | cluster.across)


@helper
def _path(
    low: int, high: int, step: int, cluster: Cluster, generation: int
) -> tuple[float, float, float]:
    """Along one axis: two ends that a cluster lies between at a generation, and their speed."""
    speed = step / cluster.span
    moved = speed * (generation - cluster.generation)
    return low - max(step, 0) + moved, high - min(step, 0) + moved, speed


@helper
def box_at(cluster: Cluster, generation: int) -> tuple[float, float, float, float]:
    top, bottom, _ = _path(cluster.top, cluster.bottom, cluster.down, cluster, generation)
    left, right, _ = _path(cluster.left, cluster.right, cluster.across, cluster, generation)
    return top, left, bottom, right


@helper
def _when_near(
    one: tuple[float, float, float], other: tuple[float, float, float]
) -> tuple[float, float]:
    """From how many generations on, and until how many, two paths are within reach."""
    least, most = other[0] - one[1] - _REACH, other[1] - one[0] + _REACH
    closing = one[2] - other[2]
    if closing:
        return min(least / closing, most / closing), max(least / closing, most / closing)
    return (0.0, np.inf) if least < 0 < most else (np.inf, 0.0)


@helper
def may_meet(one: Cluster, other: Cluster) -> bool:
    """Whether two clusters that repeat may ever affect each other, going by their boxes."""
    if (one.down * other.span, one.across * other.span) == (
        other.down * one.span,
        other.across * one.span,
    ):
        return False
    start = max(one.generation, other.generation)
    rows = _when_near(
        _path(one.top, one.bottom, one.down, one, start),
        _path(other.top, other.bottom, other.down, other, start),
    )
    if rows[1] <= 0:
        return False
    cols = _when_near(
        _path(one.left, one.right, one.across, one, start),
        _path(other.left, other.right, other.across, other, start),
    )
    return max(rows[0], cols[0], 0.0) < min(rows[1], cols[1])


@helper
def stays_clear(ship: Cluster, field: Field, generation: int, span: int) -> bool:
    """Whether no cell of the field could affect a ship that is not on it, for so long."""
    now, later = box_at(ship, generation), box_at(ship, generation + span)
    margin = span + _REACH  # nothing travels faster than a cell a generation
    box = (
        max(math.floor(min(now[0], later[0])) - margin, 0),
        max(math.floor(min(now[1], later[1])) - margin, 0),
        min(math.ceil(max(now[2], later[2])) + margin, CELLS),
        min(math.ceil(max(now[3], later[3])) + margin, CELLS),
    )
    return box[0] >= box[2] or box[1] >= box[3] or not has_cells_in(field, generation, box)
