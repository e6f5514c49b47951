"""`lifed grade`, on real programs that really make each mistake."""

import csv
import io
import json
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from lifed.classroom.grading import lab
from lifed.classroom.grading.command import run_grade
from lifed.console.arguments import exit_status
from tests import oracle
from tests.harness import (
    IS_WINDOWS,
    PATIENCE,
    ROOT,
    environment,
    required,
    run,
    until,
)

pytestmark = pytest.mark.skipif(IS_WINDOWS, reason="the programs need a POSIX shell")

PROGRAMS = Path(__file__).parent / "programs"
PYTHON = sys.executable, "-S"
LEAVES_A_CHILD = "sleep 100 & echo $! >> {}; "


@pytest.fixture
def grade(tmp_path, monkeypatch, capsys):
    """Grades in a student's folder, and gives the status and what was printed."""
    shutil.copytree(PROGRAMS, tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(signal, "signal", lambda *_: None)
    return lambda *words: (exit_status("lifed", lambda: run_grade([*words])), capsys.readouterr())


@pytest.fixture
def verdict_of(grade):
    def verdict_of(*words):
        status, printed = grade("--json", *words)
        verdict = json.loads(printed.out)
        assert (status, verdict["passed"]) == ((1, False) if verdict["diagnosis"] else (0, True))
        return verdict

    return verdict_of


def has_ended(pid):
    state = subprocess.run([required("ps"), "-o", "stat=", "-p", pid], capture_output=True).stdout
    return state.strip()[:1] in (b"", b"Z")


def test_every_case_expects_what_the_oracle_gives():
    for case in lab.cases(any_size=True):
        count, *rows = case.text.split()
        size = len(rows), len(rows[0])
        cells = oracle.picture(rows)
        boards = [oracle.step(cells, steps, *size, "infertile") for steps in range(int(count) + 1)]
        assert lab.boards_of(case) == boards


@pytest.mark.parametrize(
    "mistake",
    [
        *(None, "in_place", "wraps", "fertile_border", "counts_itself"),
        *("generations", "format", "crash", "timeout"),
    ],
)
def test_a_c_program(verdict_of, mistake):
    subprocess.run([required("cc"), "-w", f"-D{str(mistake).upper()}", "life.c"], check=True)
    verdict = verdict_of("--", "./a.out")
    assert verdict["diagnosis"] == mistake
    if mistake:
        assert [len(row) for row in verdict["input"].split()[1:]] == [25] * 25
        assert verdict["input"].count("X") <= 3


@pytest.mark.parametrize(
    ("habits", "diagnosis"),
    [
        ("windows status", None),
        ("in_place", "in_place"),
        ("wraps", "wraps"),
        ("too_few", "generations"),
        ("too_many", "generations"),
        ("spaces", "format"),
        ("keeps_border", "unknown"),
        ("counts_itself fertile_border", "unknown"),
        ("in_place headings", "unknown"),
    ],
)
def test_a_python_program(verdict_of, habits, diagnosis):
    assert verdict_of("--", *PYTHON, "life.py", *habits.split())["diagnosis"] == diagnosis


def test_other_sizes_are_tried_when_asked(verdict_of):
    assert not verdict_of("--any-size", "--", *PYTHON, "life.py", "square")["passed"]
    assert verdict_of("--any-size", "--", *PYTHON, "life.py")["passed"]


def test_a_rare_fault_is_shrunk_to_the_cells_that_it_needs(verdict_of):
    verdict = verdict_of("--", *PYTHON, "life.py", "six")
    count, *rows = verdict["input"].split()
    cells = oracle.picture(rows)
    assert (verdict["diagnosis"], count, len(cells)) == ("unknown", "1", 6)
    assert oracle.step(cells, born=(3, 6)) != oracle.step(cells)
    assert "was empty with 6 neighbours, so it stays empty" in verdict["details"][1]


def test_the_first_wrong_cell_is_drawn_as_the_manual_shows(grade):
    _, printed = grade("--", *PYTHON, "life.py", "counts_itself")
    words, picture = printed.out.split("\n\n")
    assert words in (ROOT / "docs/teaching.md").read_text()
    assert "  > 12  ....X....   .........   ....X...." in picture.splitlines()


def test_a_students_folder_is_seen_and_left_alone(verdict_of, tmp_path, monkeypatch):
    Path("inputfile").write_text("mine")
    assert verdict_of("--", "sh", "-c", f"touch litter; {sys.executable} -S -m life")["passed"]
    assert Path("inputfile").read_text() == "mine" and not Path("litter").exists()
    (tmp_path / "below").mkdir()
    monkeypatch.chdir("below")
    assert verdict_of("--", *PYTHON, "../life.py")["passed"]


def test_output_stays_text(grade):
    for script in (r"printf '\033[2J\377'", r"printf '\033[2J\377' >&2; exit 1"):
        assert "?[2J\ufffd" in grade("--", "sh", "-c", script)[1].out


def test_endless_output_has_a_limit(verdict_of):
    verdict = verdict_of("--max-output", "5000", "--", "yes")
    assert verdict["diagnosis"] == "timeout" and "5,000 bytes" in verdict["summary"]


def test_an_endless_loop_is_waited_for_once_and_leaves_nothing(verdict_of, tmp_path):
    script = LEAVES_A_CHILD.format(tmp_path / "pids") + "wait"
    verdict = verdict_of("--timeout", "1", "--", "sh", "-c", script)
    assert verdict["diagnosis"] == "timeout" and "after 1 second" in verdict["summary"]
    [child] = Path("pids").read_text().split()
    until(lambda: has_ended(child))


def test_shrinking_stops_at_its_first_timeout(verdict_of, tmp_path):
    script = f"read count < inputfile; [ $count = 2 ] && exit 1; echo >> {tmp_path}/waits; sleep 9"
    assert verdict_of("--timeout", "1", "--", "sh", "-c", script)["diagnosis"] == "crash"
    assert Path("waits").read_text() == "\n"


@pytest.mark.parametrize("name", ["SIGINT", "SIGTERM"])
def test_an_interruption_leaves_nothing(tmp_path, name):
    pids = tmp_path / "pids"
    words = "grade", "--timeout", "100", "--", "sh", "-c", LEAVES_A_CHILD.format(pids) + "wait"
    with subprocess.Popen(
        [sys.executable, "-m", "lifed", *words],
        env=environment(),
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as grader:
        child = until(lambda: pids.exists() and pids.read_text().strip())
        grader.send_signal(signal.Signals[name])
        assert grader.wait(PATIENCE) == 130
    until(lambda: has_ended(child))


def test_a_command_that_cannot_start_is_no_verdict(grade):
    status, printed = grade("--json", "--", "./absent")
    assert (status, printed.out) == (2, "") and "cannot start ./absent" in printed.err
    assert grade("--", "./life.c")[0] == 2
    assert grade("--folder", ".", "--", "no-such-python", "{}")[0] == 2
    assert grade("--folder", ".", "--build", "no-such-compiler {}", "--", "./a.out")[0] == 2
    assert not Path("grades.csv").exists()


def test_it_needs_no_numba():
    done = run("lifed", "grade", "--", "true", PYTHONPROFILEIMPORTTIME="1")
    assert "It printed nothing" in done.stdout and "numba" not in done.stderr


def test_a_folder_of_files_is_built_and_gives_one_csv(grade, tmp_path):
    source = Path("life.c").read_text()
    files = {"=1+1.c": "#define WRAPS\n" + source, "Bo's; lab.c": "oops", "Zoë.c": source}
    (tmp_path / "class").mkdir()
    for name, text in (files | {".hidden": ""}).items():
        Path("class", name).write_text(text)
    status, printed = grade("--folder", "class", "--build", f"{required('cc')} {{}}", "./a.out")
    assert status == 1 and "run as you" in printed.err and "3/3 Zoë.c: Passed" in printed.out
    assert [row[:3] for row in csv.reader(io.StringIO(Path("grades.csv").read_text("utf-8")))] == [
        ["\ufeffname", "passed", "diagnosis"],
        ["'=1+1.c", "no", "wraps"],
        ["Bo's; lab.c", "no", "crash"],
        ["Zoë.c", "yes", ""],
    ]
    assert {path.name for path in Path("class").iterdir()} == {*files, ".hidden"}


def test_a_folder_of_subfolders(grade):
    shutil.copytree(PROGRAMS, "class/Ann")
    status, printed = grade("--folder", "class", "--json", "--", *PYTHON, "life.py")
    assert (status, json.loads(printed.out)["name"]) == (0, "Ann")


def test_right_output_passes_whatever_follows_and_harms_no_file(verdict_of, tmp_path):
    (tmp_path / "notes.txt").write_text("mine")
    lab_itself = f"{sys.executable} -S life.py"
    assert verdict_of("--", "sh", "-c", f"{lab_itself}; echo x > notes.txt; echo no >&2; exit 1")[
        "passed"
    ]
    assert (tmp_path / "notes.txt").read_text() == "mine"


def test_a_missing_script_is_no_verdict(grade):
    status, printed = grade("--", *PYTHON, "absent.py")
    assert status == 2 and "no file absent.py" in printed.err
