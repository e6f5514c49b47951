import gzip
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from lifed.base.errors import LifeError
from lifed.base.geometry import Region
from lifed.classroom.goals import DiesOut, Oscillator, StillLife
from lifed.classroom.reading import MOST_BYTES, read_task
from lifed.game.defaults import Defaults
from tests.harness import ROOT, assert_refused
from tests.oracle import GLIDER, cells_of, moved

BLINKS = """title = "Something that blinks"
text = "Make an oscillator of period 2 from at most six cells."
rows = 20
cols = 20
budget = 6

[goal]
kind = "oscillator"
period = 2
"""


def file_with(keys="", goal='kind = "still life"'):
    return f'title = "Café"\n{keys}\n[goal]\n{goal}\n'


def test_the_smallest_useful_file():
    task = read_task(BLINKS)
    assert (task.title, task.rows, task.cols, task.budget) == ("Something that blinks", 20, 20, 6)
    assert (task.edge, task.rule.name, task.area, task.library) == ("dead", "B3/S23", None, True)
    assert task.goal == Oscillator(period=2)
    assert task.source == BLINKS


def test_a_task_owes_nothing_to_the_daemons_defaults():
    board = read_task(file_with()).board(Defaults(rows=5, cols=5, edge="wrap"))
    assert (board.extent, board.edge) == (Region(0, 0, 40, 80), "dead")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "cp1252"])
@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
def test_it_reads_however_it_was_saved(encoding, ending):
    saved = file_with().replace("\n", ending).encode(encoding)
    given = {"utf-16-be": "utf-16be", "cp1252": "cp1252"}.get(encoding)
    assert (
        read_task(saved, given) == read_task(gzip.compress(saved), given) == read_task(file_with())
    )


def test_a_task_that_is_not_utf_8_is_refused_until_its_encoding_is_given(shell, tmp_path):
    (tmp_path / "task.toml").write_bytes(
        'title = "Мигалка"\n[goal]\nkind = "ship"'.encode("cp1251")
    )
    assert_refused(shell("attempt", "task.toml"), 1, "--encoding")
    shell("attempt", "task.toml", "--encoding", "windows-1251")
    assert "task Мигалка" in shell("status").stdout


@pytest.mark.parametrize("kind", ["still life", "still_life", "still-life", "Still Life"])
def test_a_kind_has_many_spellings(kind):
    assert read_task(file_with(goal=f'kind = "{kind}"')).goal == StillLife()


def test_a_goal_may_be_inline():
    task = read_task('title = "T"\ngoal = { kind = "dies_out", generation = 9 }')
    assert task.goal == DiesOut(generation=9)


@pytest.mark.parametrize(
    "keys",
    [
        'start = """\n.....\n...X.\n....X\n..XXX\n"""',
        'start = """\n  .O.\n  ..O\n  OOO\n"""\nat = [1, 2]',
        'start = "bo$2bo$3o!"\nat = [1, 2]',
        'start = "glider"\nat = [1, 2]',
        "start = [[1, 3], [2, 4], [3, 2], [3, 3], [3, 4], [3, 4]]",
    ],
)
def test_the_start_is_a_picture_a_pattern_a_name_or_a_list(keys):
    task = read_task(file_with(keys))
    assert cells_of(task.board(Defaults())) == moved(GLIDER, 1, 2)
    assert len(task.start) == 5


def test_its_words_are_one_safe_line():
    task = read_task(file_with('text = """\none\n  two\\u001b[2J\n"""'))
    assert task.text == "one two?[2J"


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "'title': it is missing"),
        ('title = "T"', "'goal': it is missing"),
        ('title = " "\n[goal]', "line 1: 'title': it is empty"),
        (file_with("rows = "), "line 2: 'rows = ' is not TOML"),
        (file_with("text = hello"), "text needs quotes"),
        (file_with("text = \u201chello\u201d"), "use straight quotes"),
        (file_with('text = """never closed'), "line 4: "),
        (file_with("budgte = 3"), "line 2: 'budgte': there is no such key: did you mean budget?"),
        (file_with('rows = "ten"'), "line 2: 'rows': expected a whole number, got text in quotes"),
        (file_with("rows = 0"), "'rows': expected a whole number >= 1"),
        (file_with("cols = 1025"), "'cols': expected a whole number <= 1024"),
        (file_with("budget = -1"), "line 2: 'budget'"),
        (file_with('edge = "round"'), "expected dead, wrap, infertile or unbounded"),
        (file_with('edge = "unbounded"\nrows = 3'), "the unbounded plane has no rows"),
        (file_with('rule = "B9"'), "line 2: 'rule'"),
        (file_with('rule = "B0/S8"', 'kind = "spaceship"'), "'rule': B0"),
        (file_with("area = { top = 0, left = 0, rows = 2 }"), "line 2: 'area.cols': it is missing"),
        (file_with("area = { top = 39, left = 0, rows = 2, cols = 2 }"), "rows 39 to 40 and"),
        (file_with("start = [[0, 80]]"), "line 2: 'start': rows 0 to 0 and columns 80 to 80"),
        (file_with("start = [[0]]"), "line 2: 'start'"),
        (file_with('start = "glidr"'), "did you mean glider?"),
        (file_with('start = "70000o!"'), "over the limit of 65,536 cells"),
        (file_with(goal=""), "line 3: 'goal.kind': give one of still life, oscillator"),
        (file_with(goal='kind = "osilator"'), "line 4: 'goal.kind': 'osilator' is not a goal: did"),
        (file_with(goal='kind = "oscillator"\nperiod = 1'), "line 5: 'goal.period'"),
        (file_with(goal='kind = "still life"\nperiod = 2'), "'goal.period': there is no such key"),
        (file_with(goal='kind = "still life"\nbudget = 2'), "move it above [goal]"),
        (file_with(goal='kind = "lasts"'), "'goal.generation': it is missing"),
        (file_with(goal='kind = "lasts"\ngeneration = 10001'), "<= 10000"),
        (file_with(goal='kind = "population"\ngeneration = 1'), "line 3: 'goal': give either"),
        (file_with(goal='kind = "eats"\ngeneration = 1'), "'start': this goal needs something"),
        (file_with("at = " + "[" * 5000), "too long or too deep"),
        (file_with("rows = " + "9" * 5000), "too long or too deep"),
        (b"\x89PNG\0\0\0", "not a text file"),
        ("#" * (MOST_BYTES + 1), "limited to 64 KiB"),
    ],
    ids=lambda value: repr(value[-30:]),
)
def test_a_bad_file_is_refused_with_its_line_or_key(content, cause):
    with pytest.raises(LifeError) as refusal:
        read_task(content)
    assert cause in refusal.value.message


@given(st.integers(0, len(BLINKS)), st.integers(0, 9), st.text('[]{}="\n,.-1e aX', max_size=8))
def test_a_damaged_file_is_read_or_refused(place, length, damage):
    try:
        task = read_task(BLINKS[:place] + damage + BLINKS[place + length :])
    except LifeError:
        return
    assert read_task(task.source) == task


def test_the_manuals_examples_load():
    examples = re.findall("```toml\n(.*?)```", (ROOT / "docs/teaching.md").read_text(), re.DOTALL)
    assert [read_task(text).budget for text in examples] == [4]
