"""Files with more than two states, on every grid."""

import random

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lifed.base.errors import LifeError
from lifed.base.geometry import UNBOUNDED, Region
from lifed.engine.boards import empty_board
from lifed.engine.cells import Contents, as_cells
from lifed.engine.rules.parsing import parse_rule, parse_shape
from lifed.formats.grids import draw_states
from lifed.formats.reading import read_pattern
from lifed.formats.writing import write_board
from tests.formats.golly_cells import converted, from_middle, states_in_macrocell, states_of

GRIDS = ["", ":T21,14", ":P21,14", ":T21+3,14", ":K20*+1,14", ":K21,14*", ":C21,14", ":S15"]
TUBES = [":T0,13", ":P15,0"]
BOSCO = "R5,C0,M1,S34..58,B34..45,NM"
MCELL = "#MCell 4\n#GAME Generations\n#RULE 345/2/60\n{}#CCOLORS 60\n#D A note\n#L .2AbC$\n#L $aX3B"


def board_of(rule_and_grid, states):
    rule = parse_rule(rule_and_grid.partition(":")[0])
    contents = Contents(as_cells(list(states)), np.array(list(states.values()), np.uint8))
    return empty_board(parse_shape(rule_and_grid) or UNBOUNDED, rule).with_contents(contents)


def soup(most):
    chance = random.Random(3)
    cells = [(row, col) for row in range(1, 13) for col in range(2, 15) if chance.random() < 0.6]
    return {cell: chance.choice([1, 1, most, chance.randint(1, most)]) for cell in cells}


def read_states(text):
    return states_of(read_pattern(text).contents)


@pytest.mark.parametrize("format_name", ["rle", "macrocell"])
@pytest.mark.parametrize("grid", GRIDS + TUBES)
def test_golly_and_lifed_open_each_others_files(tmp_path, grid, format_name):
    states = soup(255)
    board = board_of(f"345/2/256{grid}", states)
    text, warnings = write_board(board, 0, format_name)
    gollys = converted(tmp_path, text, "Generations", ".mc")
    assert (states_in_macrocell(gollys), warnings) == (from_middle(states, board.shape), ())
    for each in (text, gollys):
        assert (read_states(each), read_pattern(each).shape) == (states, parse_shape(grid))
    assert max(map(len, text.splitlines())) <= 70


@pytest.mark.parametrize("grid", ["", ":T21,14", ":S15", *TUBES])
@pytest.mark.parametrize("size", ["x = 5, y = 3", "x = 0, y = 0", "x = 90, y = 3"])
def test_rle_without_a_position_goes_where_golly_puts_it(tmp_path, grid, size):
    text = f"{size}, rule = 345/2/256{grid}\n.2AyO2$bo2pAx!\n"
    expected = states_in_macrocell(converted(tmp_path, text, "Generations", ".mc"))
    assert from_middle(read_states(text), parse_shape(grid)) == expected


@pytest.mark.parametrize("board", ["", "#BOARD 20x11\n#WRAP 1\n", "#BOARD 9x8\n#WRAP 0\n"])
def test_mcell_goes_where_golly_puts_it(tmp_path, board):
    gollys = converted(tmp_path, MCELL.format(board), "Generations", ".mc")
    pattern = read_pattern(MCELL.format(board))
    assert from_middle(states_of(pattern.contents), pattern.shape) == states_in_macrocell(gollys)
    assert (pattern.shape, pattern.comments) == (read_pattern(gollys).shape, ("A note",))


@pytest.mark.parametrize(
    ("lines", "rule", "states"),
    [
        ("#L A", "B3/S23", [1]),
        ("#GAME Life\n#RULE 23/36\n#L A", "B36/S23", [1]),
        ("#GAME Rules table\n#GOLLY WireWorld\n#RULE 1,0,0\n#L ABC", "WireWorld", [1, 2, 3]),
        (
            "#RULE 1,0,1,0,0,0,1,0,0,0,0,0,0,2,2,1,1,2,2,2,2,2,0,2,2,2,1,2,2,2,2,2,0\n#L BCEH",
            "LifeHistory",
            [2, 5, 3, 4],
        ),
    ],
)
def test_mcell_rules(lines, rule, states):
    pattern = read_pattern(f"#MCell 4.20\n{lines}")
    assert (pattern.rule.name, pattern.contents.states.tolist()) == (rule, states)


@pytest.mark.parametrize("format_name", ["rle", "macrocell"])
@pytest.mark.parametrize(
    ("rule", "most"),
    [("LifeHistory", 6), ("LifeHistory:T20,20", 6), ("B03/S2History:P20,20", 6), (BOSCO, 1)],
)
def test_a_board_and_a_region_come_back(format_name, rule, most):
    states = soup(most)
    board, region = board_of(rule, states), Region(0, 0, 6, 9)
    whole = read_pattern(write_board(board, 0, format_name)[0])
    assert (states_of(whole.contents), whole.warnings) == (states, ())
    assert len(whole.cells) == sum(state % 2 for state in states.values())
    part = read_states(write_board(board, 0, format_name, region)[0])
    assert part == {cell: state for cell, state in states.items() if region.holds(cell)}
    assert read_states(write_board(board.cleared(), 0, format_name)[0]) == {}


@pytest.mark.parametrize(
    ("nodes", "states"),
    [("1 0 2 3 0", {(0, 0): 2, (1, -1): 3}), ("*$\n4 0 0 0 1", {(1, 0): 1})],
)
def test_small_and_drawn_macrocells_under_a_rule_with_states(nodes, states):
    assert read_states(f"[M2]\n#R LifeHistory\n{nodes}") == states


def test_a_small_grid_is_enlarged_under_larger_than_life(tmp_path):
    text = f"x = 2, y = 1, rule = {BOSCO}:T4,30\n2o!\n"
    pattern = read_pattern(text)
    assert (
        pattern.shape == read_pattern(converted(tmp_path, text, "Larger than Life", ".rle")).shape
    )
    assert pattern.cells.tolist() == [[15, 4], [15, 5]]
    assert "T4,30 is enlarged to T10,30" in pattern.warnings[0]


@pytest.mark.parametrize(
    ("rule", "format_name", "warning"),
    [
        ("/2/3", "cells", "cannot hold states"),
        ("LifeHistory", "coords", "cannot hold states"),
        ("B3/S23:K20*,20", "life106", "cannot hold the klein edge"),
        ("B3/S23:T0,20", "coords", "cannot hold the wrap edge"),
        (BOSCO, "macrocell", "Golly opens Larger than Life only from .rle"),
        (f"{BOSCO}:S20", "rle", "Golly does not run Larger than Life on this grid"),
        (f"{BOSCO}:P4,4", "rle", "enlarged to P10,10"),
    ],
)
def test_a_save_says_what_is_lost(rule, format_name, warning):
    _, warnings = write_board(board_of(rule, {(1, 1): 1}), 0, format_name)
    assert any(warning in each for each in warnings)


def test_a_two_state_format_holds_the_live_cells():
    board = board_of("LifeHistory", {(0, 0): 2, (0, 1): 3, (0, 2): 6})
    assert read_states(write_board(board, 0, "coords")[0]) == {(0, 1): 1}


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (
            "x = 1, y = 1, rule = /2/3\nAB$\n\n 2A C!",
            "line 4: there is no state 3: /2/3 has 0 to 2",
        ),
        ("x = 1, y = 1, rule = /2/256\nA\nyP!", "line 3: there is no state 256"),
        ("x = 1, y = 1, rule = LifeHistory\nG!", "line 2: there is no state 7"),
        ("x = 1, y = 1, rule = /2/3\nAZ!", "line 2: 'Z' is not a cell"),
        ("[M2]\n#R /2/3\n1 0 1 2 3", "line 3: there is no state 3"),
        ("#MCell\n#RULE 23/3\n#L A$\n#L B", "line 4: there is no state 2"),
        ("#MCell\n#RULE /2/99\n#L Ab.", "line 3: no letter from A to X follows 'b'"),
        ("#MCell\n#BOARD wide\n#L A", "line 2: 'wide' is not a size"),
        ("#MCell\n#L A$\nAA", "line 3: 'AA' has no tag"),
        ("#MCell\n#GAME Vote for Life\n#RULE 56789\n#L A", "line 3: .* 'Vote for Life'"),
    ],
)
def test_refusals(text, cause):
    with pytest.raises(LifeError, match=cause):
        read_pattern(text)


def test_states_are_drawn_in_hexadecimal():
    states = np.array([[0, 255], [10, 1], [3, 4]], np.uint8)
    assert draw_states(states.T) == ["000a03", "ff0104"]


@given(
    st.sampled_from(
        [
            "#CXRLE Pos=-2,-1\nx = 3, y = 2, rule = 345/2/60:K8*,6\n.2AqC$3B!",
            "x = 1, y = 1, rule = Up\nAB!\n@RULE Up\n@TABLE\nn_states:3\nneighborhood:vonNeumann\n"
            "symmetries:none\n0,1,0,0,0,2",
            "[M2]\n#R /2/3:T0,8\n#G 4\n1 0 1 2 0\n1 2 2 0 1\n2 1 0 0 2\n3 3 0 0 3",
            MCELL.format("#BOARD 20x11\n#WRAP 1\n"),
        ]
    ),
    st.lists(
        st.tuples(
            st.integers(0, 130),
            st.integers(0, 3),
            st.text("#!$\n 0129.*:,@ABXapyL\xa0é", max_size=2),
        ),
        max_size=3,
    ),
)
@settings(max_examples=400)
def test_a_mutated_file_is_a_pattern_or_a_refusal(text, mutations):
    for place, dropped, inserted in mutations:
        place %= len(text) + 1
        text = text[:place] + inserted + text[place + dropped :]
    try:
        pattern = read_pattern(text)
    except LifeError as error:
        assert error.code in ("bad_pattern", "unsupported", "too_big")
    else:
        cells, states = pattern.contents
        assert len(cells) == len(states)
        assert all(0 < state < (pattern.rule.states if pattern.rule else 2) for state in states)
