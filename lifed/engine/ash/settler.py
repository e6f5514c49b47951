"""The search's kernels as Python uses them."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from lifed.base.geometry import Cell
from lifed.engine.ash.field import CELLS, empty_field
from lifed.engine.ash.paths import Cluster
from lifed.engine.ash.settling import empty_ash, settle_soups
from lifed.engine.ash.survey import empty_survey
from lifed.engine.ash.tile import SIDE
from lifed.engine.cells import Bitmap, Cells, from_columns
from lifed.engine.kernels.circuits import circuit_for
from lifed.engine.rules.two_state import TwoStateRule


class Settlement(NamedTuple):
    """What became of some soups. Its clusters are good until the settler is used again."""

    fates: NDArray[np.int64]  # of each soup
    ages: NDArray[np.int64]  # at which each was left
    ends: NDArray[np.int64]  # of each one's clusters; only one that has settled has any
    clusters: NDArray[Any]
    places: NDArray[np.int64]  # of the clusters' cells on the field
    corner: Cell  # where each soup began on it

    def cells_of(self, cluster: Cluster) -> Cells:
        """They count from the soup's top left, as do `first_cells`."""
        return self._cells_at(self.places[cluster["first"] :][: cluster["count"]])

    def first_cells(self) -> Cells:
        """Of each cluster, in reading order."""
        return self._cells_at(np.minimum.reduceat(self.places, self.clusters["first"]))

    def _cells_at(self, places: NDArray[np.int64]) -> Cells:
        return from_columns(places // CELLS - self.corner[0], places % CELLS - self.corner[1])


class Settler:
    """The kernels' space for one rule. One thread uses it."""

    def __init__(self, rule: TwoStateRule) -> None:
        """The rule gives no birth with fewer than two neighbours."""
        field = empty_field(min([3, *(each.bit_count() for each in rule.born)]))
        self._ash = empty_ash()
        self._space = circuit_for(rule), field, empty_survey(), self._ash

    def settle(self, soups: Bitmap) -> Settlement:
        """As many of the first soups as there is room for. Each is a bitmap of up to 256 a side."""
        _, rows, cols = soups.shape
        corner = (CELLS + SIDE - rows) // 2, (CELLS + SIDE - cols) // 2  # around a tile's middle
        fates, ends, ages = np.zeros((3, len(soups)), np.int64)
        done = settle_soups(*self._space, np.ascontiguousarray(soups), corner, fates, ends, ages)
        clusters, places = self._ash.used
        kept = self._ash.clusters[:clusters], self._ash.cells[:places]
        return Settlement(fates[:done], ages[:done], ends[:done], *kept, corner)
