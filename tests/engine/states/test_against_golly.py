"""Seeded soups of every family, within every shape, on both kinds of board, beside bgolly."""

import re
import subprocess
from importlib import resources

import numpy as np
import pytest

from lifed.base.geometry import UNBOUNDED
from lifed.engine.boards import empty_board
from lifed.engine.cells import Contents
from lifed.engine.hashlife import dense
from lifed.engine.hashlife.plane import Plane
from lifed.engine.rules.parsing import parse_rule
from lifed.engine.rules.shapes import parse_shape
from tests.harness import PATIENCE, required

GOLLY_RULES = "/usr/share/golly/Rules"
SYMBOLS = [".", *(f"{prefix}{chr(65 + at)}" for prefix in ["", *"pqrstuvwxy"] for at in range(24))]
ALGORITHMS = {
    "B3/S23": "QuickLife",
    "B2/S34H": "QuickLife",
    "W110": "QuickLife",
    "/2/3": "Generations",
    "345/2/4": "Generations",
    "2-i3/2ce3/5": "Generations",
    "12/13/4V": "Generations",
    "34/2/200H": "Generations",
    "12345/2/256": "Generations",
    "WireWorld": "RuleLoader",
    "Langtons-Ant": "RuleLoader",
    "QuadLife": "RuleLoader",
    "LifeHistory": "RuleLoader",
}
WIDE_RULES = [
    "R5,C0,M1,S34..58,B34..45,NM",
    "R1,C0,M0,S2..3,B3..3,NM",
    "R3,C5,M0,S2..9,B3..6,NN",
    "R4,C3,M1,S6..22,B9..16,NC",
    "R10,C255,M1,S2..3,B1..3,NM",
]
SHAPES = ["P70,22", "T70,22", "T66+7,22", "T70,22-5", "K70*,22", "K70,22*", "K70*+1,22"]
SHAPES += ["K70,22*+1", "C70,22", "S23", "T0,22", "T70,0", "P0,22", "P70,0", ""]


def golly(folder, rule, shape, states, generations):
    """The states that bgolly ends with, cut down to their bounds."""
    algorithm = ALGORITHMS.get(rule, "Larger than Life")
    body = "$\n".join("".join(SYMBOLS[state] for state in row) for row in states)
    rows, cols = states.shape
    source, target = folder / "source.rle", folder / "target.rle"
    source.write_text(f"x = {cols}, y = {rows}, rule = {rule}{shape and ':'}{shape}\n{body}!\n")
    # Golly has its own files for the other rules.
    rules = resources.files("lifed.patterns") / "rules" if rule == "QuadLife" else GOLLY_RULES
    options = ["-q", "-q", "-a", algorithm, "-s", f"{rules}/", "-m", str(generations), "-i", "1"]
    command = [required("bgolly"), *options, "-o", target, source]
    subprocess.run(command, check=True, capture_output=True, timeout=PATIENCE)
    body = "".join(target.read_text().splitlines()[1:]).replace("b", ".").replace("o", "A")
    found, row, col = {}, 0, 0
    for count, symbol in re.findall(r"(\d*)([p-y]?[A-X.$])", body):
        count = int(count or 1)
        if symbol not in ".$":
            found |= {(row, col + at): SYMBOLS.index(symbol) for at in range(count)}
        row, col = (row + count, 0) if symbol == "$" else (row, col + count)
    return found


def at_origin(board):
    cells, states = board.contents()
    corner = cells.min(axis=0) if len(cells) else 0
    return dict(zip(map(tuple, (cells - corner).tolist()), states.tolist(), strict=True))


def soup_on(rule, shape, seed):
    """A soup that uses the low states most, and its board."""
    board = empty_board(parse_shape(f":{shape}") or UNBOUNDED, parse_rule(rule))
    random = np.random.default_rng(seed)
    size = board.shape.rows or 22, board.shape.cols or 30
    any_state = random.integers(board.rule.states, size=size)
    states = np.where(random.random(size) < 0.8, random.random(size) < 0.4, any_state)
    states = states.astype(np.uint8)
    return states, board.with_contents(Contents(np.argwhere(states), states[states != 0]))


@pytest.mark.parametrize("rule", ALGORITHMS)
def test_every_family_within_every_shape(tmp_path, rule):
    for seed, shape in enumerate(SHAPES):
        states, board = soup_on(rule, shape, seed)
        expected = golly(tmp_path, rule, shape, states, 14)
        assert expected
        assert at_origin(board.after(9).after(5)) == expected, shape


@pytest.mark.parametrize("rule", WIDE_RULES)
def test_larger_than_life(tmp_path, rule):
    for seed, shape in enumerate(["P70,22", "T70,22", ""]):
        states, board = soup_on(rule, shape, seed)
        assert at_origin(board.after(1).after(13)) == golly(tmp_path, rule, shape, states, 14)


@pytest.mark.parametrize("shape", SHAPES)
def test_larger_than_life_of_range_one_is_life_within_shapes_that_golly_lacks_for_it(
    tmp_path, shape
):
    states, board = soup_on("R1,C0,M0,S2..3,B3..3,NM", shape, seed=2)
    assert at_origin(board.after(20)) == golly(tmp_path, "B3/S23", shape, states, 20)


@pytest.mark.parametrize("rule", ["/2/3", "34/2/200H", "QuadLife", "Langtons-Ant", "LifeHistory"])
def test_the_plane_is_the_same_in_both_forms(tmp_path, monkeypatch, rule):
    states, board = soup_on(rule, "", seed=3)
    expected = golly(tmp_path, rule, "", states, 96)
    spread = board._dense()
    for _ in range(12):
        spread = spread.after(8)
    monkeypatch.setattr(dense, "_is_short", lambda board, generations: False)
    jumped = board.after(96)
    assert isinstance(spread, dense.DensePlane) and isinstance(jumped, Plane)
    assert at_origin(spread) == at_origin(jumped) == expected
    assert spread.has_same_cells(jumped) and spread.population == jumped.population


def test_a_small_pattern_on_a_large_board_reaches_its_edges(tmp_path):
    states = np.zeros((150, 150), np.uint8)
    states[70:72, 70:73] = [[1, 1, 0], [0, 1, 1]]
    board = empty_board(parse_shape(":K150,150*"), parse_rule("/2/3"))
    board = board.with_cells(np.argwhere(states))
    assert at_origin(board.after(130)) == golly(tmp_path, "/2/3", "K150,150*", states, 130)
