"""Whether clusters that each repeat alone will stay out of one another's way for ever."""

import math
from collections import defaultdict
from fractions import Fraction

import numpy as np
from numpy.typing import NDArray

from lifed.analysis.census.clusters import Clusters
from lifed.analysis.stepping import Work, stepped
from lifed.engine.board import Board, Progress
from lifed.engine.cells import as_cells

Velocity = tuple[Fraction, Fraction]
Boxes = NDArray[np.float64]  # by cluster, then first or last, then axis

_REACH = 2  # cells that are further apart than this have no neighbour in common
_PAIRS_A_SLICE = 2**17


def stay_apart(
    found: list[Clusters], board: Board, window: int, limit: int, progress: Progress
) -> Work[bool]:
    """The clusters are the board's, and none affected another for `window` generations."""
    fleets: defaultdict[Velocity, list[Clusters]] = defaultdict(list)
    for clusters in found:
        period, (down, across) = len(clusters.cycle.phases), clusters.cycle.displacement
        fleets[Fraction(down, period), Fraction(across, period)].append(clusters)
    if not any(map(any, fleets)):
        return True
    shape = board.shape
    if any((down and shape.rows) or (across and shape.cols) for down, across in fleets):
        if not shape.joins_edges:
            return False
        if len(fleets) == 1 and shape.edge == "wrap" and _common_period(found) <= window:
            return True
        return (yield from _comes_round(board, _common_period(found), limit, progress))
    velocities = list(fleets)
    boxes = [np.concatenate([_boxes(each, board) for each in fleet]) for fleet in fleets.values()]
    for one, velocity in enumerate(velocities):
        # Ships that fly together have been seen in every relative phase, if the window is so long.
        is_known = not any(velocity) or _common_period(fleets[velocity]) <= window
        for other in range(one + is_known, len(velocities)):
            closing = [float(velocity[axis] - velocities[other][axis]) for axis in (0, 1)]
            pieces = -(-len(boxes[one]) * len(boxes[other]) // _PAIRS_A_SLICE)
            for piece in np.array_split(boxes[one], pieces):
                with_themselves = len(piece) if one == other else 0
                if _meetings(piece, boxes[other], closing) > with_themselves:
                    return False
                yield progress
    return True


def _common_period(found: list[Clusters]) -> int:
    return math.lcm(*(len(clusters.cycle.phases) for clusters in found))


def _comes_round(board: Board, stride: int, limit: int, progress: Progress) -> Work[bool]:
    """Whether ships that cross joined edges bring the same board back."""
    later = board
    for _ in range(limit // stride):
        later = yield from stepped(later, stride, progress)
        if later.population != board.population:
            return False
        if later.has_same_cells(board):
            return True
    return False


def _boxes(clusters: Clusters, board: Board) -> Boxes:
    """For each cluster, a box that always holds it if the box glides at the cluster's velocity."""
    phases, displacement = clusters.cycle
    velocity = np.array(displacement) / len(phases)
    places = np.concatenate([cells - age * velocity for age, cells in enumerate(phases)])
    corner = as_cells([board.whole.top, board.whole.left])  # floats are exact only near to 0
    anchors = as_cells(clusters.anchors) - corner
    boxes: Boxes = anchors[:, None] + np.stack((places.min(axis=0), places.max(axis=0)))
    for axis, side in enumerate(board.shape[:2]):
        if side and board.shape.joins_edges:
            boxes[:, :, axis] = 0  # round a tube, anything may be near to anything
    return boxes


def _meetings(ones: Boxes, others: Boxes, closing: list[float]) -> int:
    """How many pairs of boxes will ever be within reach, when the first moves at this velocity."""
    start = np.zeros((len(ones), len(others)))
    end = np.full(start.shape, np.inf)
    for axis, speed in enumerate(closing):
        least = others[:, 0, axis] - ones[:, 1, axis, None] - _REACH - 0.5
        most = others[:, 1, axis] - ones[:, 0, axis, None] + _REACH + 0.5
        if speed:
            start = np.maximum(start, np.minimum(least / speed, most / speed))
            end = np.minimum(end, np.maximum(least / speed, most / speed))
        else:
            end[(least > 0) | (most < 0)] = -1
    return int(np.count_nonzero(start <= end))
