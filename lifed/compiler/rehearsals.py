"""A little work for every kernel, in the order in which people are likely to need them.

It goes by the boards' own methods, so it calls each kernel just as real work does.
"""

from collections.abc import Callable
from functools import partial
from types import MappingProxyType

import numpy as np
from numpy.random import default_rng

from lifed.analysis.fingerprints import hash_of_shape
from lifed.analysis.search.tally import Search
from lifed.base.geometry import UNBOUNDED, Region, Shape
from lifed.engine.board import Board
from lifed.engine.boards import empty_board
from lifed.engine.cells import as_cells, from_columns
from lifed.engine.hashlife.forest import SMALLEST_CAPACITY
from lifed.engine.rules.book import RuleBook
from lifed.engine.rules.parsing import LIFE
from lifed.engine.seams import seams_of
from lifed.engine.states.trials import counts_after
from lifed.formats.soups import ASYMMETRIC

_SMALL = Shape(16, 16, "wrap")


def _stepped(rule: str, shape: Shape, generations: int = 1) -> Board:
    board = empty_board(shape, RuleBook().find(rule))
    region = board.extent if shape.is_bounded else Region(0, 0, 16, 16)
    return board.with_soup(region, 0.5, default_rng(0)).after(generations)


def _bits() -> None:
    _stepped("B3/S23", _SMALL)
    _stepped("B36/S23", _SMALL)  # which shrinks a circuit


def _trials() -> None:
    counts_after(np.zeros((4, 4), np.uint8), 2, False, as_cells([1, 1])[None], np.full(1, 1), 1)


def _plane() -> None:
    _stepped("B3/S23", UNBOUNDED)


def _analysis() -> None:
    from lifed.engine.scratch import step_cells
    from lifed.engine.states.margins import bring_on_board

    board = _stepped("B3/S23", UNBOUNDED)
    hash_of_shape(board)
    step_cells(board.cells(), LIFE, 1)
    for layout in (np.ascontiguousarray, np.asfortranarray):
        bring_on_board(seams_of(_SMALL), layout(board.cells()))
    apart = 16 * np.arange(SMALLEST_CAPACITY)  # so that the forest has to grow
    board.with_cells(from_columns(apart, apart))


def _search() -> None:
    from lifed.analysis.search.batches import count_batch

    count_batch(Search("rehearsal", ASYMMETRIC, LIFE.name), range(1))


# Those for the kernels that have a stand-in are named for their `Family`.
REHEARSALS = MappingProxyType[str, Callable[[], object]](
    {
        "bits": _bits,
        "trees": partial(_stepped, "Immigration", _SMALL),
        "trials": _trials,
        "plane": _plane,
        "analysis": _analysis,
        "large boards": partial(_stepped, "B3/S23", Shape(1024, 1024, "wrap"), 64),
        "Generations": partial(_stepped, "/2/3", _SMALL),
        "states on the plane": partial(_stepped, "WireWorld", UNBOUNDED),
        "Larger than Life": partial(_stepped, "R2,C0,M1,S5..9,B6..7,NM", _SMALL),
        "search": _search,
    }
)
