"""The unbounded board, on HashLife.

A tube, and the plane under Larger than Life or a flashing background, also keep their cells in a
tree. HashLife cannot step them, so they do that in their dense form.
"""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import partial

import numpy as np
from numpy.random import Generator

from lifed.base.budget import current_budget
from lifed.base.caching import cached
from lifed.base.compiling import Compiler
from lifed.base.errors import LifeError
from lifed.base.geometry import PLANE, UNBOUNDED, Region, Shape
from lifed.base.limits import MAX_GENERATION, MAX_LISTED_CELLS
from lifed.engine.board import COPIES_AT_ONCE, Board, Slice, Unbounded
from lifed.engine.cells import (
    Bitmap,
    Cells,
    Contents,
    States,
    aligned_zeros,
    as_cells,
    check_listable,
    claim_cells,
    in_state,
)
from lifed.engine.hashlife import building, dense, state_tree
from lifed.engine.hashlife.base_case import SCRATCH_WORDS, CompiledRule
from lifed.engine.hashlife.forest import (
    BYTES_A_PLACE,
    DEEPEST_LEVEL,
    LOWEST_ROOT,
    SMALLEST_CAPACITY,
    UNKNOWN,
    empty_forest,
    leaf_level_for,
)
from lifed.engine.hashlife.garbage import collected, grown
from lifed.engine.hashlife.interning import add_branches, add_leaves, count_cells
from lifed.engine.hashlife.jump import SPARE_PLACES, jump
from lifed.engine.hashlife.quadtree import LEAF_SIDE, Tree
from lifed.engine.hashlife.tiers import Tiers
from lifed.engine.kernels.circuits import circuit_for, cost_of
from lifed.engine.kernels.jit import stand_in_for
from lifed.engine.rules.generations import GenerationsRule
from lifed.engine.rules.rule import Rule
from lifed.engine.rules.trees import TreeRule
from lifed.engine.rules.two_state import TwoStateRule
from lifed.engine.soups import soup_of
from lifed.engine.states.zooming import ranking_for
from lifed.engine.storage import check_runs

_HIGHEST_ROOT = PLANE.rows.bit_length() - 1
_SLICE_FUTURES = 80_000  # worked out in a slice
_JUMP_OVERHEAD_FUTURES = 100
_FIRST_JUMP = 8
_FEW_TO_LIST = 2**12  # then counting a region's cells first would take longer than listing all
_LEAST_DENSE_AGE = 8  # at first nothing is remembered, so even a regular pattern is costly
_STAND_IN_STEP = 32  # the dense form takes no longer one
_LONGEST_STAND_IN_STEP, _LONGEST_STAND_IN_SIDE = 256, 256

stand_in_for(
    [add_leaves, add_branches, count_cells],
    "plane",
    is_small=lambda forest, *_: forest.capacity == SMALLEST_CAPACITY,
)


def _default_memory() -> int:
    """For a plane that belongs to no game, such as a file's."""
    return current_budget().plane_bytes


def _compiled(rule: Rule) -> tuple[CompiledRule, float]:
    """The rule for `jump`, and how much longer a future takes under it than under B3/S23."""
    if isinstance(rule, TwoStateRule):
        return circuit_for(rule), cost_of(rule)
    assert isinstance(rule, TreeRule | GenerationsRule)
    return rule.tree, 1 + rule.tree.blocks


@dataclass(frozen=True, eq=False)
class Plane(Unbounded):
    """Planes that come from one another share a forest: only one thread may step or edit them."""

    rule: Rule
    tree: Tree
    memory: Callable[[], int] = _default_memory  # how many bytes it may have now
    shape: Shape = UNBOUNDED
    # Jumps double, from `_FIRST_JUMP` after an edit: a regular pattern costs by the digits of a
    # step, and a chaotic one that is stopped keeps at least half of its progress.
    age: int = 0
    longest_jump: int = MAX_GENERATION
    _population: int = field(init=False)

    def __post_init__(self) -> None:
        forest, root, level = self.tree
        if level > _HIGHEST_ROOT:
            raise LifeError(
                "out_of_bounds", "the pattern reaches past the coordinate limit of 2^52"
            )
        if root:  # counted now, by the one thread that may write to the forest
            count_cells(forest, root, np.empty(DEEPEST_LEVEL, np.uint32))
        object.__setattr__(self, "_population", forest.population_of(root))

    @classmethod
    def empty(
        cls, rule: Rule, memory: Callable[[], int] | None = None, shape: Shape = UNBOUNDED
    ) -> "Plane":
        check_runs(shape, rule)
        forest = empty_forest(SMALLEST_CAPACITY, leaf_level_for(rule), rule.liveness)
        return cls(rule, Tree(forest, 0, LOWEST_ROOT), memory or _default_memory, shape)

    @classmethod
    def from_tiers(
        cls,
        tiers: Tiers,
        rule: Rule,
        memory: Callable[[], int] | None = None,
        shape: Shape = UNBOUNDED,
    ) -> "Plane":
        """The tiers have the rule's kind of leaves, and only its states."""
        empty = cls.empty(rule, memory, shape)
        assert tiers.leaf_level == empty.tree.forest.leaf_level
        return empty._holding(building.tree_of(tiers, empty._with_room(tiers.size).forest))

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
        if self.tree.has_states:
            return self.rule.live_among(self.states(region, scale))
        return self.tree.bitmap(region, scale)

    def states(self, region: Region, scale: int = 1) -> States:
        if self.tree.has_states:
            return state_tree.states_in(self.tree, region, scale, ranking_for(self.rule))
        return super().states(region, scale)

    def contents(self, region: Region | None = None) -> Contents:
        if not self.tree.has_states:
            return super().contents(region)
        return state_tree.contents_in(self.tree, region or PLANE)

    def cells(self, region: Region | None = None) -> Cells:
        if self.tree.has_states:
            cells, states = self.contents(region)
            return cells[self.rule.live_among(states)]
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
        if dense.is_the_only_way(self) and self.is_empty:
            return Slice(self.at_generation(self.rule.is_odd + generations), generations, 0)
        if dense.is_the_only_way(self) or dense.is_a_soup(self, generations):
            if form := self._dense():
                return form.advance(generations, threads)
            if dense.is_the_only_way(self):
                raise dense.too_widely_spread(self, self._most_dense_cells)
        if self._wants_stand_in(generations):
            if self.is_empty:
                return Slice(self, generations, 0)
            if form := self._dense():
                return form.advance(min(generations, _STAND_IN_STEP), threads)
        compiled, cost = _compiled(self.rule.plane_rules[0])
        scratch = aligned_zeros(2, SCRATCH_WORDS)
        budget = allowed = int(_SLICE_FUTURES / cost)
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
                tree.forest, compiled, scratch, tree.root, tree.level, exponent, budget
            )
            if root != UNKNOWN:
                tree = Tree(tree.forest, root, level)
                done, age = done + (1 << exponent), age + (1 << exponent)
                budget -= _JUMP_OVERHEAD_FUTURES
        plane = replace(self, tree=tree, age=age, longest_jump=longest)
        effort = (allowed - budget) / allowed
        if age >= _LEAST_DENSE_AGE and dense.costs_less(plane, generations, effort / max(done, 1)):
            return Slice(plane._dense() or plane, done, effort)
        return Slice(plane, done, effort)

    def at_generation(self, generation: int) -> "Plane":
        rule = self.rule.at_generation(generation)
        return self if rule is self.rule else replace(self, rule=rule)

    def tiers(self) -> Tiers:
        return self.tree.tiers()

    def with_tiers(self, tiers: Tiers) -> "Plane":
        return Plane.from_tiers(tiers, self.rule, self.memory, self.shape)

    def with_cells(self, cells: Cells, alive: bool = True) -> Board:
        if self.tree.has_states:
            return self.with_contents(in_state(cells, alive))
        self.check_holds(cells)
        if not len(cells):
            return self
        return self._holding(building.with_bits(self.tree, cells, alive, self._with_room))

    def with_contents(self, contents: Contents) -> Board:
        if not self.tree.has_states:
            return super().with_contents(contents)
        self.check_holds(contents.cells)
        self.check_states(contents.states)
        if not len(contents.cells):
            return self
        return self._holding(building.with_states(self.tree, contents, self._with_room))

    def with_soup(self, region: Region, density: float, random: Generator) -> Board:
        if region.area > MAX_LISTED_CELLS:
            raise LifeError(
                "too_big",
                f"over the soup limit of {MAX_LISTED_CELLS:,} cells: take a smaller region",
            )
        claim_cells(max(int(region.area * density), region.area // 8))
        soup = soup_of(region, density, random, self.rule)
        cells = np.argwhere(soup) + as_cells([region.top, region.left])
        return self.erased(region).with_contents(Contents(cells, soup[soup != 0]))

    def erased(self, region: Region) -> Board:
        if not self.bounds or region.covers(self.bounds):
            return self.cleared()
        return self.with_cells(self.contents(region).cells, alive=False)

    def with_rule(self, rule: Rule) -> "Plane":
        tiers = self.tiers().converted(rule.states_from(self.rule), leaf_level_for(rule))
        return Plane.from_tiers(tiers, rule, self.memory, self.shape)

    def cleared(self) -> "Plane":
        return Plane.empty(self.rule, self.memory, self.shape)

    def _holding(self, tree: Tree) -> "Plane":
        return Plane(self.rule, tree, self.memory, self.shape)

    def _dense(self) -> Board | None:
        as_tree = partial(Plane.from_tiers, memory=self.memory, shape=self.shape)
        return dense.DensePlane.onto(self, as_tree, self._most_dense_cells)

    def _wants_stand_in(self, generations: int) -> bool:
        """Whether to step in the dense form, which has a stand-in, as HashLife is not ready."""
        return (
            "plane" not in Compiler.current.loaded
            and generations <= _LONGEST_STAND_IN_STEP
            and isinstance(self.rule, TwoStateRule)
            and Compiler.current.wants_stand_in("plane")
            and max(self.whole.rows, self.whole.cols) <= _LONGEST_STAND_IN_SIDE
        )

    @property
    def _most_dense_cells(self) -> int:
        """Whatever the dense form holds must also fit in a forest, since it is stored as a tree."""
        return min(dense.MOST_CELLS, self._most_places // 2 << 2 * self.tree.forest.leaf_level)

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
        places += SPARE_PLACES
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
