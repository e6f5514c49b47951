"""The objects that a batch of soups settles into. Only a new shape is looked at in Python."""

from collections import Counter, defaultdict
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from lifed.analysis.census.objects import cycle_of, objects_in
from lifed.engine.ash.settler import Settlement, Settler
from lifed.engine.ash.settling import EXPLODED, SETTLED, UNDECIDED
from lifed.engine.cells import Bitmap
from lifed.engine.rules.two_state import TwoStateRule

EXPLOSIVE = "zz_EXPLOSIVE"  # as apgsearch counts a soup that explodes
_MOST_SHAPES = 2**16  # that are remembered


class Counted(NamedTuple):
    """The ash of some soups, which are numbered by their place in the batch."""

    counts: Counter[str]  # by apgcode
    soups: dict[str, list[int]]  # for each apgcode, the first soups that gave it, in order
    undecided: list[int]  # those that the kernel could not settle, and has not counted
    ages: NDArray[np.int64]  # by which each had settled, or 0 if it is not known to


@lru_cache(4)
def _known_shapes(rule: TwoStateRule) -> dict[int, list[str]]:
    """Apgcodes by a cluster's key. Threads share them, since finding one holds the GIL."""
    return {}


class SoupCounter:
    """Counts under one rule. One thread uses it."""

    def __init__(self, rule: TwoStateRule) -> None:
        """The rule is isotropic, and gives no birth with fewer than two neighbours."""
        self._rule, self._settler, self._codes = rule, Settler(rule), _known_shapes(rule)

    def count(self, soups: Bitmap, samples: int) -> Counted:
        """`soups` has a bitmap for each. It keeps up to `samples` soups for each apgcode."""
        counts: Counter[str] = Counter()
        sources: defaultdict[str, set[int]] = defaultdict(set)
        fates, ages = np.zeros((2, len(soups)), np.int64)
        done = 0
        while done < len(soups):
            found = self._settler.settle(soups[done:])
            numbers = np.arange(done, done + len(found.fates))
            fates[numbers], ages[numbers] = found.fates, found.ages
            owners = np.repeat(numbers, np.diff(found.ends, prepend=0))
            for codes, clusters in self._by_shape(found):
                first_owners = np.unique(owners[clusters])[:samples].tolist()
                for code in codes:
                    counts[code] += len(clusters)
                    sources[code].update(first_owners)
            done += len(numbers)
        if exploded := np.flatnonzero(fates == EXPLODED).tolist():
            counts[EXPLOSIVE], sources[EXPLOSIVE] = len(exploded), set(exploded)
        firsts = {code: sorted(numbers)[:samples] for code, numbers in sources.items()}
        undecided = np.flatnonzero(fates == UNDECIDED).tolist()
        return Counted(counts, firsts, undecided, ages * (fates == SETTLED))

    def _by_shape(self, found: Settlement) -> list[tuple[list[str], NDArray[np.int64]]]:
        """For each shape in the ash: its objects' apgcodes, and the numbers of its clusters."""
        order = np.argsort(found.clusters["key"])
        _, starts = np.unique(found.clusters["key"][order], return_index=True)
        return [(self._codes_of(found, group[0]), group) for group in np.split(order, starts)[1:]]

    def _codes_of(self, found: Settlement, number: int) -> list[str]:
        cluster = found.clusters[number]
        key = int(cluster["key"])
        codes = self._codes.get(key)
        if codes is None:
            if len(self._codes) >= _MOST_SHAPES:
                self._codes.clear()
            cycle = cycle_of(found.cells_of(cluster), self._rule, cluster["span"])
            assert cycle, "a survey has seen it repeat"
            codes = self._codes[key] = [each.apgcode for each in objects_in(cycle, self._rule)]
        return codes
