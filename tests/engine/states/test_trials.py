"""Trials that run side by side, against the oracle and the ordinary board."""

from collections import Counter

import numpy as np
import pytest

from lifed.base.compiling import Compiler
from lifed.base.geometry import Shape
from lifed.engine.rules.parsing import parse_rule
from lifed.engine.states.trials import counts_after, states_after
from lifed.engine.storage import bounded_board
from tests.duels import run
from tests.matches import coloured_step


@pytest.fixture(autouse=True, params=[(), ("trials",)], ids=["kernel", "stand-in"])
def engine(request, monkeypatch):
    monkeypatch.setattr(Compiler, "current", Compiler(stand_ins=request.param))


def soup(random, rows, cols, colours):
    states = random.integers(1, colours + 1, (rows, cols)) * (random.random((rows, cols)) < 0.3)
    return states.astype(np.uint8)


def with_added(states, cells, added):
    states = states.copy()
    for (row, col), state in zip(cells, added, strict=True):
        if 0 <= row < states.shape[0] and 0 <= col < states.shape[1] and not states[row, col]:
            states[row, col] = state
    return states


@pytest.mark.parametrize("colours", [2, 4])
@pytest.mark.parametrize("generations", [0, 1, 6])
def test_counts_are_the_oracles(colours, generations):
    random = np.random.default_rng(colours)
    states = soup(random, 7, 9, colours)
    cells, added = random.integers(-1, 10, (12, 8, 2)), random.integers(1, colours + 1, 8)
    counts = counts_after(states, colours, False, cells, added, generations)
    for trial, found in zip(cells, counts.tolist(), strict=True):
        start = with_added(states, trial, added)
        live = {cell: int(state) for cell, state in np.ndenumerate(start) if state}
        expected = Counter(coloured_step(live, generations, 7, 9).values())
        assert found == [expected[colour + 1] for colour in range(colours)]


@pytest.mark.parametrize(("rule", "colours"), [("Immigration", 2), ("QuadLife", 4)])
@pytest.mark.parametrize("shape", [Shape(4, 4, "wrap"), Shape(13, 17, "wrap"), Shape(9, 6, "dead")])
def test_more_trials_than_a_vector_holds_agree_with_the_board(rule, colours, shape):
    random = np.random.default_rng(shape.rows)
    states = soup(random, shape.rows, shape.cols, colours)
    cells = random.integers(0, (shape.rows, shape.cols), (530, 5, 2))
    added = random.integers(1, colours + 1, 5)
    counts = counts_after(states, colours, shape.edge == "wrap", cells, added, 15)
    for trial, found in zip(cells, counts.tolist(), strict=True):
        board = run(bounded_board(shape, parse_rule(rule), with_added(states, trial, added)), 15)
        later = board.states(board.extent)
        assert found == [np.count_nonzero(later == colour + 1) for colour in range(colours)]
    last = states_after(states, colours, shape.edge == "wrap", cells[-1], added, 15)
    assert last.dtype == later.dtype and np.array_equal(last, later)


def test_a_count_can_reach_the_whole_board():
    nothing = np.zeros((1, 0, 2), np.int64), np.zeros(0, np.int64)
    assert counts_after(np.full((4, 4), 2, np.uint8), 2, True, *nothing, 0).tolist() == [[0, 16]]
