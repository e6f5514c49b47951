"""The computer's moves are legal, repeatable and bounded, and better than chance."""

import numpy as np
import pytest
from msgspec.structs import replace
from numpy.random import default_rng

from lifed.engine.boards import empty_board
from lifed.engine.states import trials
from lifed.engine.storage import bounded_board
from lifed.matches.rules.computer import choose_move
from lifed.matches.rules.terms import DEFAULT_TERMS
from tests.duels import computer, is_legal, leads, scatter
from tests.matches import block, coloured_step

DUEL = replace(DEFAULT_TERMS["duel"], level="hard")
LARGEST = replace(DUEL, teams=4, rows=512, cols=512, budget=1000, generations=10**9)
TERMS = {
    "default": DUEL,
    "tiny": replace(DUEL, rows=4, cols=4, edge="wrap"),
    "one column each": replace(DUEL, rows=4, cols=4, teams=3),
    "one cell": replace(DUEL, budget=1),
    "more cells than room": replace(DUEL, rows=6, cols=8, teams=4, budget=100),
    "thin": replace(DUEL, rows=512, cols=5, edge="wrap", budget=13),
    "turns": replace(DEFAULT_TERMS["turns"], opening=5),
    "large turns": replace(DEFAULT_TERMS["turns"], rows=80, cols=80, budget=30, opening=30),
    "arena": replace(DEFAULT_TERMS["arena"], rows=12, cols=20, teams=3),
}


def soup_under(terms, density):
    random, size = default_rng(1), (terms.rows, terms.cols)
    states = random.integers(1, terms.teams + 1, size) * (random.random(size) < density)
    return bounded_board(terms.shape, terms.rule, states.astype(np.uint8))


@pytest.mark.parametrize("level", ["easy", "hard"])
@pytest.mark.parametrize("name", TERMS)
def test_a_move_is_legal_and_the_same_for_the_same_generator(name, level):
    terms = replace(TERMS[name], level=level)
    board = soup_under(terms, 0.2)
    before = board.checksum()
    for team in (1, terms.teams):
        move = choose_move(board, terms, team, 0, default_rng(team))
        assert is_legal(move, board, terms, team)
        assert move == choose_move(board, terms, team, 0, default_rng(team))
    assert board.checksum() == before


def test_a_full_territory_gets_no_move():
    assert choose_move(soup_under(DUEL, 1), DUEL, 1, 0, default_rng(0)) == ()


def test_the_largest_match_gets_a_large_move_for_bounded_work(monkeypatch):
    work, counts_after = [], trials.counts_after

    def counted(states, **trial):
        work.append(states.size * len(trial["cells"]) * trial["generations"])
        return counts_after(states, **trial)

    monkeypatch.setattr("lifed.matches.rules.computer.counts_after", counted)
    board = empty_board(LARGEST.shape, LARGEST.rule)
    move = choose_move(board, LARGEST, 4, 0, default_rng(0))
    assert is_legal(move, board, LARGEST, 4) and len(move) > 800
    assert 0 < sum(work) < 4 * 10**9


def test_with_one_cell_it_finds_a_way_to_destroy_a_rival_block():
    terms = replace(DEFAULT_TERMS["arena"], rows=8, cols=8, edge="dead", budget=1, level="hard")
    cells = dict.fromkeys(map(tuple, block(3, 3)), 2)
    states = np.zeros((8, 8), np.uint8)
    states[3:5, 3:5] = 2
    [cell] = choose_move(
        bounded_board(terms.shape, terms.rule, states), terms, 1, 0, default_rng(0)
    )
    assert 2 not in coloured_step(cells | {cell: 1}, 100, 8, 8).values()


def test_hard_beats_random_moves():
    found = leads(DUEL, computer("hard"), scatter, range(500, 510))
    assert sum(lead > 0 for lead in found) >= 9


def test_at_turns_a_middle_level_beats_the_lowest_and_loses_to_the_top():
    turns = DEFAULT_TERMS["turns"]
    assert min(leads(turns, computer(5), computer(1), range(500, 510))) > 0
    assert min(leads(turns, computer(8), computer(4), range(500, 504))) > 0
