"""Each puzzle's solution satisfies the judge, and does under the oracle what the puzzle says."""

import pytest

from lifed.base.errors import LifeError
from lifed.classroom.puzzles import puzzle, puzzles
from lifed.game.defaults import Defaults
from tests.harness import ROOT
from tests.judge import verdict_on
from tests.oracle import R_PENTOMINO, cells_of, moved, picture, step


def drawn(rows, top, left):
    return moved(picture(rows), top, left)


def period(at, first=0):
    return next(later for later in range(1, 20) if at(first + later) == at(first))


EATER = drawn("XX.. X.X. ..X. ..XX", 12, 12)
PULSARS_CORNER = drawn(".XXX.. X....X X....X X....X ...... .XXX..", 11, 11)

# The cells to add, and what then holds of `at`, which gives the cells at a generation.
SOLUTIONS = {
    "still-life": (drawn("XX XX", 5, 5), lambda at: period(at) == 1),
    "blinker": (drawn("XXX", 5, 5), lambda at: period(at) == 2),
    "mend-the-loaf": ({(4, 6), (7, 6)}, lambda at: period(at) == 1),
    "three-into-four": (drawn("XX X.", 5, 5), lambda at: (len(at(1)), period(at, 1)) == (4, 1)),
    "break-the-block": ({(6, 7)}, lambda at: not at(10)),
    "pulsar": (PULSARS_CORNER, lambda at: period(at) == 3),
    "glider": ({(4, 5), (5, 6)}, lambda at: at(4) == moved(at(0), 1, 1)),
    "population-boom": (drawn("XXX .X.", 10, 9), lambda at: len(at(20)) == 12),
    "long-life": (
        moved(R_PENTOMINO, 30, 40),
        lambda at: len({frozenset(at(generation)) for generation in range(145, 160)}) == 15,
    ),
    "one-row": (drawn("X" * 10, 10, 10), lambda at: period(at, 20) == 15),
    "crash": (drawn("XX XX", 12, 12), lambda at: not at(80)),
    "stop-the-glider": (EATER, lambda at: at(80) == at(81) == EATER),
}


def test_there_are_a_dozen_in_order():
    assert list(puzzles()) == list(SOLUTIONS)
    assert len(SOLUTIONS) == 12


@pytest.mark.parametrize("key", SOLUTIONS)
def test_a_puzzle_can_be_solved_but_does_not_start_so(key):
    task, (added, holds) = puzzle(key), SOLUTIONS[key]
    built = cells_of(task.board(Defaults())) | added
    assert holds(lambda generation: step(built, generation, task.rows, task.cols, task.edge))
    verdict = verdict_on(task, added)
    assert (verdict.solved, verdict.cells) == (True, len(added)), verdict.reason
    assert not verdict_on(task).solved


def test_a_puzzle_is_found_by_its_key_or_title():
    assert puzzle("Still life") == puzzle("hold still") == puzzles()["still-life"]
    with pytest.raises(LifeError, match="did you mean blinker"):
        puzzle("blinkr")
    with pytest.raises(LifeError, match="try still-life, blinker"):
        puzzle("../u.txt")


def test_the_manual_lists_them():
    page = (ROOT / "docs/learning.md").read_text()
    for key, task in puzzles().items():
        assert f"| `{key}` | {task.title} |" in page
