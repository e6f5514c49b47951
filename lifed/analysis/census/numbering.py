"""Numbering millions of cells so that repeats share a number, in slices."""

from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from lifed.analysis.stepping import Work
from lifed.engine.board import Progress
from lifed.engine.cells import Cells

Numbers = NDArray[np.int64]

AT_ONCE = 2**18  # array elements in a slice
_SAMPLES_A_SLICE = 64


def pieces_of(length: int, weight: int = 1) -> list[slice]:
    """An array in parts that each take a slice, if an element is as much work as `weight`."""
    size = max(1, AT_ONCE // weight)
    return [slice(start, start + size) for start in range(0, length, size)]


def numbered(cells: Cells, progress: Progress) -> Work[tuple[Numbers, Numbers]]:
    """A number for each cell, which its repeats share; and for each number, one cell's index."""
    keys, pieces = np.zeros(len(cells), np.int64), pieces_of(len(cells))
    for axis in cells.T:
        least, most = int(axis.min()), int(axis.max())
        if most - least >= 2**31:
            least, (axis, _) = 0, (yield from _ranks(axis, progress))
        for piece in pieces:
            keys[piece] = keys[piece] << 32 | axis[piece] - least
            yield progress
    numbers, count = yield from _ranks(keys, progress)
    indices = np.empty(count, np.int64)
    for piece in pieces:
        indices[numbers[piece]] = np.arange(*piece.indices(len(cells)))
        yield progress
    return numbers, indices


def _ranks(keys: Numbers, progress: Progress) -> Work[tuple[Numbers, int]]:
    """Each key's place among the distinct keys in order, and how many those are."""
    ranks, pieces, runs = np.empty(len(keys), np.int64), pieces_of(len(keys)), []
    for piece in pieces:
        run, ranks[piece] = np.unique(keys[piece], return_inverse=True)
        runs.append(run)
        yield progress
    if len(runs) == 1:
        return ranks, len(runs[0])
    distinct = yield from _merged(runs, progress)
    for piece, run in zip(pieces, runs, strict=True):
        ranks[piece] = distinct.searchsorted(run)[ranks[piece]]
        yield progress
    return ranks, len(distinct)


def _merged(runs: list[Numbers], progress: Progress) -> Work[Numbers]:
    """Sorted arrays as one without repeats. A sample cuts their range into about even parts."""
    sample = np.sort(np.concatenate([run[:: -(-AT_ONCE // _SAMPLES_A_SLICE)] for run in runs]))
    cuts = [*sample[::_SAMPLES_A_SLICE], max(run[-1] for run in runs) + 1]
    parts = []
    for span in pairwise(cuts):
        part = np.sort(np.concatenate([run[slice(*run.searchsorted(span))] for run in runs]))
        parts.append(part[np.diff(part, prepend=part[:1] - 1) > 0])
        yield progress
    return np.concatenate(parts)
