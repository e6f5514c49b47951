"""Working on a pattern that is too large to list. Each distinct square is handled once."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from lifed.engine.cells import States, unpack
from lifed.engine.hashlife.forest import BIT_LEAF_LEVEL, Numbers
from lifed.engine.hashlife.tiers import Tiers
from lifed.workbench.lists import Kept

Pairs = NDArray[np.uint32]  # of squares, along the last axis


def count_of(tiers: Tiers) -> float:
    """Roughly how many cells are above state 0. A small count is exact."""
    counts = np.count_nonzero(_squares(tiers), axis=(1, 2)).astype(np.float64)
    for tier in tiers.branches:
        counts = counts[tier].sum(axis=1)
    return float(counts[-1])


def transposed(tiers: Tiers) -> Tiers:
    branches = [tier[:, [0, 2, 1, 3]] for tier in tiers.branches]
    return _tiers(_squares(tiers).swapaxes(1, 2), branches)


def mirrored(tiers: Tiers) -> Tiers:
    """Column `col` goes to column `-1 - col`."""
    branches = [tier[:, [1, 0, 3, 2]] for tier in tiers.branches]
    return _tiers(_squares(tiers)[:, :, ::-1], branches)


def moved(tiers: Tiers, down: int, across: int) -> Tiers:
    return transposed(_moved_across(transposed(_moved_across(tiers, across)), down))


def combined(first: Tiers, second: Tiers, kept: Kept) -> Tiers:
    ones, others, branches = _overlaid(first, second)
    own = ones * np.where(others != 0, kept.both, kept.first_only)
    return _tiers(np.where(ones != 0, own, others * kept.second_only), branches)


def are_equal(first: Tiers, second: Tiers) -> bool:
    ones, others, _ = _overlaid(first, second)
    return np.array_equal(ones, others)


def _overlaid(first: Tiers, second: Tiers) -> tuple[States, States, list[Numbers]]:
    """Each pair of leaves that lie in one place, and the tiers of a tree of those pairs."""
    level = max(first.level, second.level)
    first, second = _padded_to(first, level), _padded_to(second, level)

    def quarters_of(pairs: Pairs, tier: int) -> Pairs:
        halves = first.branches[tier][pairs[:, 0]], second.branches[tier][pairs[:, 1]]
        return np.stack(halves, axis=2)

    roots = len(first.branches[-1]) - 1, len(second.branches[-1]) - 1
    pairs, branches = _paired(roots, len(first.branches), quarters_of)
    return _squares(first)[pairs[:, 0]], _squares(second)[pairs[:, 1]], branches


def _moved_across(tiers: Tiers, across: int) -> Tiers:
    """A moved square is a window on two squares that lie side by side."""
    if not across:
        return tiers
    tiers = _padded_to(tiers, max(tiers.level, abs(across).bit_length() + 1) + 1)
    window = -across % (1 << tiers.level)  # where it begins in the western square

    def quarters_of(pairs: Pairs, tier: int) -> Pairs:
        west, east = (tiers.branches[tier][pairs[:, side]].reshape(-1, 2, 2) for side in (0, 1))
        first = window >> tiers.leaf_level + tier & 1
        three = np.concatenate((west, east), axis=2)[:, :, first : first + 3]
        return np.stack((three[:, :, :2], three[:, :, 1:]), axis=3)

    root = len(tiers.branches[-1]) - 1
    roots = (0, root) if across > 0 else (root, 0)
    pairs, branches = _paired(roots, len(tiers.branches), quarters_of)
    squares, side = _squares(tiers), 1 << tiers.leaf_level
    both = np.concatenate((squares[pairs[:, 0]], squares[pairs[:, 1]]), axis=2)
    return _tiers(both[:, :, window % side :][:, :, :side], branches)


def _paired(
    roots: tuple[int, int], depth: int, quarters_of: Callable[[Pairs, int], Pairs]
) -> tuple[Pairs, list[Numbers]]:
    """The tiers of a tree whose squares are each made from a pair, and its leaves' pairs."""
    pairs = np.array([(0, 0), roots], np.uint32)
    branches = []
    for tier in reversed(range(depth)):
        quarters = quarters_of(pairs, tier).reshape(-1, 2).astype(np.uint64)
        keys, numbers = np.unique(quarters[:, 0] << 32 | quarters[:, 1], return_inverse=True)
        pairs = np.column_stack((keys >> 32, keys & 0xFFFFFFFF)).astype(np.uint32)
        branches.append(numbers.reshape(-1, 4).astype(np.uint32))
    return pairs, branches[::-1]


def _padded_to(tiers: Tiers, level: int) -> Tiers:
    while tiers.level < level:
        tiers = tiers.padded()
    return tiers


def _squares(tiers: Tiers) -> States:
    """The leaves, each as a square of states."""
    if tiers.leaf_level == BIT_LEAF_LEVEL:
        return unpack(tiers.leaves).view(np.uint8).reshape(-1, 16, 16)
    return tiers.leaves.astype(np.uint8).reshape(-1, 4, 4)


def _tiers(squares: States, branches: list[Numbers]) -> Tiers:
    leaf_level = squares.shape[1].bit_length() - 1
    flat = np.ascontiguousarray(squares).reshape(len(squares), -1)
    if leaf_level == BIT_LEAF_LEVEL:
        leaves = np.packbits(flat, axis=1, bitorder="little").view(np.uint16)
    else:
        leaves = flat.astype(np.uint16)
    return Tiers(leaves, tuple(branches), leaf_level)
