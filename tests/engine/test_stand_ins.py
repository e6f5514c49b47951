"""Stepping without a kernel, against the oracle and the kernels. Trials have their own tests."""

import numpy as np
import pytest
from numpy.random import default_rng

from lifed.base.compiling import Compiler
from lifed.base.geometry import UNBOUNDED, Region, Shape
from lifed.engine import stand_ins
from lifed.engine.boards import empty_board
from lifed.engine.cells import as_cells
from lifed.engine.hashlife import building, plane
from lifed.engine.rules.parsing import parse_rule
from tests import oracle


def stood_in(board, generations, monkeypatch):
    slices, slice_of = [], stand_ins.slice_of
    with monkeypatch.context() as patch:
        patch.setattr(Compiler, "current", Compiler(stand_ins=("bits", "trees")))
        patch.setattr(stand_ins, "slice_of", lambda *given: slices.append(1) or slice_of(*given))
        later = board.after(generations)
    assert slices
    return later


@pytest.mark.parametrize("edge", ["dead", "wrap", "infertile"])
@pytest.mark.parametrize(("rows", "cols"), [(1, 5), (5, 1), (2, 2), (4, 64), (9, 70)])
@pytest.mark.parametrize(
    ("rule", "born", "stays"), [("B3/S23", [3], [2, 3]), ("B02/S1", [0, 2], [1])]
)
def test_counting_rules_go_as_the_oracle_says(monkeypatch, edge, rows, cols, rule, born, stays):
    cells = oracle.soup(rows, cols, seed=1, density=0.5)
    board = empty_board(Shape(rows, cols, edge), parse_rule(rule)).with_cells(
        as_cells(sorted(cells))
    )
    expected = oracle.step(cells, 7, rows, cols, edge, born, stays)
    assert oracle.cells_of(stood_in(board, 7, monkeypatch)) == expected


@pytest.mark.parametrize("edge", ["dead", "wrap", "infertile"])
@pytest.mark.parametrize(
    "rule",
    ["B2n3/S23-q", "B2/S34H", "B2/S013V", "QuadLife", "WireWorld", "Langtons-Ant", "LifeHistory"],
)
def test_other_rules_go_as_in_their_kernels(monkeypatch, edge, rule):
    board = empty_board(Shape(13, 21, edge), parse_rule(rule))
    board = board.with_soup(board.extent, 0.4, default_rng(1))
    assert stood_in(board, 9, monkeypatch).has_same_cells(board.after(9))


@pytest.mark.parametrize("rule", ["B3/S23", "LifeHistory"])
def test_python_builds_the_very_forest_that_the_kernels_do(monkeypatch, rule):
    def built():
        board = empty_board(UNBOUNDED, parse_rule(rule))
        return board.with_soup(Region(-20, -30, 50, 70), 0.3, default_rng(1)).tree.forest

    by_kernels = built()
    monkeypatch.setattr(Compiler, "current", Compiler(stand_ins=("plane",)))
    for module, name in [
        (building, "add_leaves"),
        (building, "add_branches"),
        (plane, "count_cells"),
    ]:
        kernel = getattr(module, name)
        assert kernel.stand_in
        monkeypatch.setattr(module, name, kernel._compile_for_args(by_kernels))
    assert all(map(np.array_equal, built(), by_kernels))
