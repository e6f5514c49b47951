import numpy as np
import pytest

from lifed import Pattern
from lifed.analysis import identify as identify_module
from lifed.analysis.stepping import finished
from lifed.base.geometry import UNBOUNDED, Shape
from lifed.engine.boards import empty_board
from lifed.engine.cells import Contents
from lifed.engine.rules.parsing import parse_rule
from tests.oracle import R_PENTOMINO


def no_scout(board, limit):
    yield 0, limit
    return 0, board


@pytest.mark.parametrize("shape", [UNBOUNDED, Shape(9, 12, "wrap"), Shape(6, 6, "dead")])
@pytest.mark.parametrize("rule", ["B3/S23", "/2/3", "LifeHistory"])
def test_strides_give_the_answers_of_single_generations(monkeypatch, shape, rule):
    random, empty = np.random.default_rng(1), empty_board(shape, parse_rule(rule))
    for side in (2, 3, 3, 4, 4, 6):
        states = random.integers(0, empty.rule.states, (side, side), np.uint8)
        board = empty.with_contents(Contents(np.argwhere(states), states[states != 0]))
        with monkeypatch.context() as patch:
            patch.setattr(identify_module, "scout", no_scout)
            expected = finished(identify_module.identify(board, 40))
        for limit in (40, expected.searched):
            assert finished(identify_module.identify(board, limit)) == expected
        if expected.searched:
            assert finished(identify_module.identify(board, expected.searched - 1)).since is None


def test_a_long_search_takes_few_slices():
    board = empty_board(UNBOUNDED, parse_rule("Life")).with_cells(np.array(sorted(R_PENTOMINO)))
    assert len(list(identify_module.identify(board, 10_000))) < 100


def test_a_soup_that_spreads_at_the_speed_of_light_is_not_run_to_the_limit():
    soup = Pattern.from_numpy(np.random.default_rng(1).integers(0, 2, (16, 16)), "Brian's Brain")
    assert soup.identify(limit=10**6).kind == "unknown"
