import pytest
from PIL import Image

from tests import oracle
from tests.cycling import UPWARDS
from tests.harness import ROOT, assert_refused, run


def drawn(cells, rows, cols):
    return "".join(
        "".join("X" if (row, col) in cells else "." for col in range(cols)) + "\n"
        for row in range(rows)
    )


@pytest.mark.parametrize(("rows", "cols", "count"), [(25, 25, 6), (3, 70, 2), (1, 1, 0)])
def test_it_prints_each_generation_and_nothing_else(tmp_path, rows, cols, count):
    cells = oracle.soup(rows, cols, seed=1)
    (tmp_path / "inputfile").write_text(f"{count}\n{drawn(cells, rows, cols)}")
    boards = [oracle.step(cells, steps, rows, cols, "infertile") for steps in range(count + 1)]
    done = run("lifed", "run", "inputfile", cwd=tmp_path)
    assert done.stdout == "\n\n\n".join(drawn(board, rows, cols) for board in boards)
    assert (done.returncode, done.stderr) == (0, "")


def test_without_a_name_it_reads_inputfile(tmp_path):
    assert_refused(run("lifed", "run", cwd=tmp_path), 1, "cannot read inputfile")
    (tmp_path / "inputfile").write_text("0\n...\n.X.\n")
    assert run("lifed", "run", cwd=tmp_path).stdout == "...\n.X.\n"


def test_a_dash_is_standard_input():
    assert run("lifed", "run", "-", stdin="0\n...\n.X.\n").stdout == "...\n.X.\n"
    assert_refused(run("lifed", "run", "-", stdin="1 2\n3 x"), 1, "standard input: line 2")


def test_a_format_settles_a_doubt():
    assert run("lifed", "run", "-", "--format", "cells", stdin="1 1\n1 0").stdout == "XX\nX.\n"


def test_the_sample_is_25_by_25():
    printed = run("lifed", "run", ROOT / "docs/examples/inputfile").stdout
    assert [len(row) for row in printed.split()] == [25] * 25 * 5


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("2\n...\n..\n...\n", "line 3: this row has 2 cells, others have 3"),
        ("two\n...\n...\n", "line 1: expected the number of generations, found 'two'"),
        ("-1\n...\n...\n", "line 1: expected"),
        ("2\n...\n.?.\n...\n", "line 3: '?' is not a cell"),
    ],
)
def test_a_bad_file_prints_no_board(tmp_path, text, cause):
    (tmp_path / "inputfile").write_text(text)
    done = run("lifed", "run", "inputfile", cwd=tmp_path)
    assert_refused(done, 1, f"inputfile: {cause}")
    assert done.stdout == ""


def test_another_file_runs_on_the_plane(tmp_path):
    acorn = ROOT / "patterns/acorn.rle"
    done = run("lifed", "run", acorn, "--generations", 5206, "--output", "end.rle", cwd=tmp_path)
    assert done.stdout == "generation 5206 population 633\n"
    assert (tmp_path / "end.rle").read_text().count("Gen=5206") == 1
    assert_refused(run("lifed", "run", tmp_path / "end.rle"), 1, "--output")
    assert run("lifed", "run", acorn).stdout == ".X.....\n...X...\nXX..XXX\n"


def test_it_runs_a_rule_from_a_folder_on_the_files_own_grid(tmp_path):
    (tmp_path / "rules").mkdir()
    (tmp_path / "rules/Cycling.rule").write_text(UPWARDS)
    (tmp_path / "inputfile").write_text("x=3,y=1,rule=Cycling:K8,6*\nABB!")
    assert_refused(run("lifed", "run", cwd=tmp_path), 1, "--rules DIR")
    for output in ("later.rle", "later.png"):
        words = ["--rules", "rules", "--generations", 1, "--output", output, "--cell-size", 1]
        assert run("lifed", "run", *words, cwd=tmp_path).stdout == "generation 1 population 3\n"
    text = (tmp_path / "later.rle").read_text()
    assert "rule = Cycling:K8,6*" in text and "B2C" in text
    with Image.open(tmp_path / "later.png") as image:
        colours = {colour: count for count, colour in image.convert("RGB").getcolors()}
    assert (colours[0, 255, 0], colours[0, 0, 255]) == (1, 2)


def test_it_finds_a_rule_beside_the_file_and_prints_states(tmp_path):
    (tmp_path / "Cycling.rule").write_text(UPWARDS)
    (tmp_path / "pair.rle").write_text("x = 3, y = 1, rule = Cycling\nA.B!\n")
    done = run("lifed", "run", tmp_path / "pair.rle", "--generations", "1")
    assert (done.stdout, done.stderr) == ("1.2\n\n\n\n2.3\n", "")
