import numpy as np
import pytest
from numpy.random import default_rng

from lifed.analysis.explain import explain
from lifed.base.geometry import Shape
from lifed.engine.boards import empty_board
from lifed.engine.cells import as_cells
from lifed.engine.rules.parsing import parse_rule
from lifed.engine.rules.shapes import parse_shape
from tests import oracle
from tests.oracle import picture


@pytest.mark.parametrize("edge", ["dead", "wrap", "infertile"])
def test_explain_foretells_each_cell(game, edge):
    game.new(rows=5, cols=6, edge=edge)
    game.random(seed=3)
    cells = picture(game.view().grid)
    told = {(row, col) for row in range(5) for col in range(6) if game.explain((row, col)).lives}
    assert told == oracle.step(cells, 1, 5, 6, edge)


@pytest.mark.parametrize("shape", ["P7,6", "T7,6", "K7*,6", "C7,6", "S6", "T7,6+2"])
@pytest.mark.parametrize(
    "rule", ["B3/S23", "345/2/4", "WireWorld", "LifeHistory", "R2,C3,M0,S3..7,B4..6,NC"]
)
def test_explain_foretells_each_state_as_stepping_gives_it(rule, shape):
    empty = empty_board(parse_shape(f":{shape}"), parse_rule(rule))
    board = empty.with_soup(empty.extent, 0.4, default_rng(1)).after(1)
    for cell, state in np.ndenumerate(board.after(1).states(board.extent)):
        told = explain(board, cell)
        assert (told.lives if told.next_state is None else told.next_state) == state


def test_explain_names_the_next_state():
    board = empty_board(Shape(3, 3, "dead"), parse_rule("/2/3")).with_cells(as_cells([1, 1, 0, 0]))
    assert explain(board, (1, 1))[:3] == (True, 1, True)
    assert explain(board, (1, 1)).reason.startswith("goes to state 2")
    assert explain(board, (0, 1))[1:2] + explain(board, (0, 1))[4:] == (2, 0, 1)


@pytest.mark.parametrize(("base", "count"), [("B3/S23", 8), ("B2/S34H", 6), ("B13/S012V", 4)])
def test_history_counts_the_neighbours_of_its_base(base, count):
    board = empty_board(Shape(3, 3, "dead"), parse_rule(f"{base}History"))
    full = board.with_cells(as_cells(list(np.ndindex(3, 3))))
    assert explain(full, (1, 1)).neighbours == count
