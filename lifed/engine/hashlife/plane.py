"""The unbounded board, on HashLife."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import partial

import numpy as np
from numpy.random import Generator

from lifed.base.budget import current_budget
from lifed.base.caching import cached
from lifed.base.errors import LifeError
from lifed.base.geometry import PLANE, Region
from lifed.base.limits import MAX_GENERATION, MAX_LISTED_CELLS
from lifed.engine.board import COPIES_AT_ONCE, Board, Slice, Unbounded
from lifed.engine.cells import Bitmap, Cells, aligned_zeros, as_cells, check_listable, claim_cells
from lifed.engine.hashlife.dense import LONGEST_STEP, DensePlane, dense_region_for
from lifed.engine.hashlife.forest import (
    BYTES_A_PLACE,
    DEEPEST_LEVEL,
    LEAF_LEVEL,
    LEAF_SIDE,
    SMALLEST_CAPACITY,
    UNKNOWN,
    Forest,
    LeafRows,
    Numbers,
    empty_forest,
)
from lifed.engine.hashlife.garbage import collected, grown
from lifed.engine.hashlife.interning import add_branches, add_leaves, count_cells
from lifed.engine.hashlife.jump import LOWEST_ROOT, SCRATCH_WORDS, SPARE_PLACES, jump
from lifed.engine.hashlife.quadtree import Tree
from lifed.engine.hashlife.tiers import Tiers
from lifed.engine.kernels.circuits import circuit_for, cost_of
from lifed.engine.rules.rule import Rule

_HIGHEST_ROOT = PLANE.rows.bit_length() - 1
_SLICE_FUTURES = 80_000  # worked out in a slice
_JUMP_OVERHEAD_FUTURES = 100
_FIRST_JUMP = 8
_FEW_TO_LIST = 2**12  # then counting a region's cells first would take longer than listing all
_CELLS_A_FUTURE = 8000  # that a bounded board steps in the same time
_FEWEST_DENSE_CELLS = 2**22  # below this, either way is quick
_LEAST_DENSE_AGE = 8  # at first nothing is remembered, so even a regular pattern is costly


def _default_memory() -> int:
    """For a plane that belongs to no game, such as a file's."""
    return current_budget().plane_bytes


@dataclass(frozen=True, eq=False)
class Plane(Unbounded):
    """Planes that come from one another share a forest: only one thread may step or edit them."""

    rule: Rule
    tree: Tree
    memory: Callable[[], int] = _default_memory  # how many bytes it may have now
    # Jumps double, from `_FIRST_JUMP` after an edit: a regular pattern costs by the digits of a
    # step, and a chaotic one that is stopped keeps at least half of its progress.
    age: int = 0
    longest_jump: int = MAX_GENERATION
    _population: int = field(init=False)

    def __post_init__(self) -> None:
        if self.rule.fills_space:
            raise LifeError(
                "unsupported", f"{self.rule.name} has B0, which would fill the unbounded plane"
            )
        forest, root, level = self.tree
        if level > _HIGHEST_ROOT:
            raise LifeError(
                "out_of_bounds", "the pattern reaches past the coordinate limit of 2^52"
            )
        if root:  # counted now, by the one thread that may write to the forest
            count_cells(forest, root, np.empty(DEEPEST_LEVEL, np.uint32))
        object.__setattr__(self, "_population", forest.population_of(root))

    @classmethod
    def empty(cls, rule: Rule, memory: Callable[[], int] = _default_memory) -> "Plane":
        return cls(rule, Tree(empty_forest(SMALLEST_CAPACITY), 0, LOWEST_ROOT), memory)

    @classmethod
    def from_tiers(
        cls, tiers: Tiers, rule: Rule, memory: Callable[[], int] = _default_memory
    ) -> "Plane":
        forest = cls.empty(rule, memory)._with_room(tiers.size + DEEPEST_LEVEL).forest
        squares = _leaves(forest, tiers.leaves)
        for level, quarters in enumerate(tiers.branches, LEAF_LEVEL + 1):
            squares = _branches(forest, level, squares[quarters])
        return cls(rule, _trimmed(Tree(forest, int(squares[-1]), tiers.level)), memory)

    @property
    def population(self) -> int:
        return self._population

    @cached
    def bounds(self) -> Region | None:
        return self.tree.bounds()

    @property
    def nbytes(self) -> int:
        return self.tree.forest.capacity * BYTES_A_PLACE

    def bitmap(self, region: Region, scale: int = 1) -> Bitmap:
        return self.tree.bitmap(region, scale)

    def cells(self, region: Region | None = None) -> Cells:
        if not region or self.population <= _FEW_TO_LIST:
            check_listable(self.population)
            return self.tree.cells(region or PLANE)
        check_listable(self.tree.population_in(region))
        touched = self.tree.population_in(region.scaled_down(LEAF_SIDE).scaled_up(LEAF_SIDE))
        if touched > 2 * MAX_LISTED_CELLS:
            raise LifeError(
                "too_big",
                f"{touched:,} cells lie in or just beside that region, which is too many to sort "
                "out: take a shorter one",
            )
        claim_cells(touched)
        return self.tree.cells(region)

    def advance(self, generations: int, threads: int = 1) -> Slice:
        circuit, scratch = circuit_for(self.rule), aligned_zeros(2, SCRATCH_WORDS)
        budget = allowed = int(_SLICE_FUTURES / cost_of(self.rule))
        tree, age, longest, done = self.tree, self.age, self.longest_jump, 0
        while done < generations and budget > 0 and tree.level <= _HIGHEST_ROOT:
            exponent = min(generations - done, max(age, _FIRST_JUMP), longest).bit_length() - 1
            if not tree.forest.has_room(2 * SPARE_PLACES):
                tree, kept_progress = self._made_room(tree)
                if not kept_progress and not exponent:
                    raise self._out_of_memory()
                longest = longest if kept_progress else 1 << exponent - 1
                budget -= tree.forest.capacity // 100
                continue
            root, level, budget = jump(
                tree.forest, circuit, scratch, tree.root, tree.level, exponent, budget
            )
            if root != UNKNOWN:
                tree = Tree(tree.forest, root, level)
                done, age = done + (1 << exponent), age + (1 << exponent)
                budget -= _JUMP_OVERHEAD_FUTURES
        plane = replace(self, tree=tree, age=age, longest_jump=longest)
        futures = allowed - budget
        return Slice(plane._cheapest(generations, done, futures), done, futures / allowed)

    def tiers(self) -> Tiers:
        return self.tree.tiers()

    def with_tiers(self, tiers: Tiers) -> "Plane":
        return Plane.from_tiers(tiers, self.rule, self.memory)

    def with_cells(self, cells: Cells, alive: bool = True) -> "Plane":
        """Copies the paths from the root to the leaves that change, a level at a time."""
        self.check_holds(cells)
        if not len(cells):
            return self
        reach = max(int(cells.max()), ~int(cells.min()))
        top = max(self.tree.level, reach.bit_length() + 1)
        rows, cols, bits = _as_leaf_rows(cells)
        paths, leaf_of = _paths_to(rows + (1 << top - 1), cols + (1 << top - 1), top)
        tree = self._with_room(sum(int(touched.sum()) for touched in paths) + SPARE_PLACES)
        while tree.level < top:
            tree = _padded(tree)
        forest, squares, tiers = tree.forest, np.array([tree.root], np.uint32), []
        for touched in paths:
            tiers.append(forest.branches[squares, :4].reshape(-1))
            squares = tiers[-1][touched]
        change = np.zeros((len(squares), 16), np.uint16)
        np.bitwise_or.at(change.reshape(-1), leaf_of * 16 + (rows & 15), bits)
        old = forest.leaf_rows[squares]
        squares = _leaves(forest, old | change if alive else old & ~change)
        for level in range(LEAF_LEVEL + 1, top + 1):
            quarters = tiers.pop()
            quarters[paths.pop()] = squares
            squares = _branches(forest, level, quarters)
        return Plane(self.rule, _trimmed(Tree(forest, int(squares[0]), top)), self.memory)

    def with_soup(self, region: Region, density: float, random: Generator) -> "Plane":
        if region.area > MAX_LISTED_CELLS:
            raise LifeError(
                "too_big",
                f"over the soup limit of {MAX_LISTED_CELLS:,} cells: take a smaller region",
            )
        claim_cells(max(int(region.area * density), region.area // 8))
        soup = np.argwhere(random.random((region.rows, region.cols)) < density)
        return self.erased(region).with_cells(soup + as_cells([region.top, region.left]))

    def erased(self, region: Region) -> "Plane":
        if not self.bounds or region.covers(self.bounds):
            return self.cleared()
        return self.with_cells(self.cells(region), alive=False)

    def with_rule(self, rule: Rule) -> "Plane":
        return Plane.from_tiers(self.tree.tiers(), rule, self.memory)

    def cleared(self) -> "Plane":
        return Plane.empty(self.rule, self.memory)

    def _cheapest(self, generations: int, done: int, futures: int) -> Board:
        """These cells, in the form that would have made the last short step for less."""
        cells = futures * _CELLS_A_FUTURE // max(done, 1)
        if generations > LONGEST_STEP or cells < _FEWEST_DENSE_CELLS or self.age < _LEAST_DENSE_AGE:
            return self
        region = dense_region_for(self.bounds) if self.bounds else None
        if not region or region.area > cells:
            return self
        return DensePlane.onto(self, region, partial(Plane.from_tiers, memory=self.memory))

    @property
    def _most_places(self) -> int:
        places = self.memory() // (COPIES_AT_ONCE * BYTES_A_PLACE)
        return max(SMALLEST_CAPACITY, 1 << max(places, 1).bit_length() - 1)

    def _made_room(self, tree: Tree) -> tuple[Tree, bool]:
        """Room for a jump to go on, and whether what it has worked out so far was kept."""
        capacity = tree.forest.capacity
        if capacity < self._most_places:
            return tree._replace(
                forest=grown(tree.forest, min(4 * capacity, self._most_places))
            ), True
        for keep_futures in (True, False):
            forest, root = collected(tree.forest, tree.root, keep_futures)
            if forest.has_room(capacity // 4 + 2 * SPARE_PLACES):
                return Tree(forest, root, tree.level), keep_futures
        raise self._out_of_memory()

    def _with_room(self, places: int) -> Tree:
        forest, root, level = self.tree
        if int(forest.used.max()) + places > self._most_places:
            forest, root = collected(forest, root, keep_futures=False)
        if not forest.has_room(places):
            capacity = 1 << (int(forest.used.max()) + places).bit_length()
            if capacity > self._most_places:
                raise self._out_of_memory()
            forest = grown(forest, capacity)
        return Tree(forest, root, level)

    def _out_of_memory(self) -> LifeError:
        return LifeError(
            "too_big",
            f"the pattern is over the plane memory limit of {max(0, self.memory()) >> 20} MiB",
        )


def _as_leaf_rows(cells: Cells) -> tuple[Cells, Cells, LeafRows]:
    """Merges cells that follow one another in one row of a leaf: its row, a column, its bits."""
    rows, cols = cells.T
    is_first = np.ones(len(cells), np.bool_)
    is_first[1:] = (rows[1:] != rows[:-1]) | ((cols[1:] ^ cols[:-1]).view(np.uint64) >= 16)
    firsts = np.flatnonzero(is_first)
    bits = np.uint16(1) << (cols.astype(np.uint16) & 15)
    return rows[firsts], cols[firsts], np.bitwise_or.reduceat(bits, firsts)


def _paths_to(rows: Cells, cols: Cells, top: int) -> tuple[list[Bitmap], Cells]:
    """For each level, which quarters of the branches so far hold cells; and each cell's leaf."""
    holder, holders, paths = np.zeros(len(rows), np.int64), 1, []
    for level in range(top - 1, LEAF_LEVEL - 1, -1):
        quarter = 4 * holder + 2 * (rows >> level & 1) + (cols >> level & 1)
        touched = np.zeros(4 * holders, np.bool_)
        touched[quarter] = True
        holder, holders = (np.cumsum(touched) - 1)[quarter], int(touched.sum())
        paths.append(touched)
    return paths, holder


def _leaves(forest: Forest, rows: LeafRows) -> Numbers:
    found = np.empty(len(rows), np.uint32)
    add_leaves(forest, np.array(rows, order="C").view(np.uint64), found)
    return found


def _branches(forest: Forest, level: int, quarters: Numbers) -> Numbers:
    found = np.empty(quarters.size // 4, np.uint32)
    add_branches(forest, level, np.array(quarters, order="C").reshape(-1, 4), found)
    return found


def _padded(tree: Tree) -> Tree:
    forest, root, level = tree
    around = _branches(forest, level, np.diag(forest.branches[root, :4])[:, ::-1])
    return Tree(forest, int(_branches(forest, level + 1, around)[0]), level + 1)


def _trimmed(tree: Tree) -> Tree:
    """The same cells under the lowest root that holds them."""
    forest, root, level = tree
    while level > LOWEST_ROOT:
        inner = forest.branches[forest.branches[root, :4], :4]
        middle = inner[:, ::-1].diagonal()
        if np.count_nonzero(inner) > np.count_nonzero(middle):
            break
        root, level = int(_branches(forest, level - 1, middle)[0]), level - 1
    return Tree(forest, root, level)
