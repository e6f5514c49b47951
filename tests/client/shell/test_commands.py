import json
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest

from tests.harness import ROOT, assert_refused, free_port, run
from tests.oracle import GLIDER, moved, picture


def test_commands_play_a_game(shell, tmp_path):
    assert shell("place", "glider", "--at", 5, 5).stdout == "generation 0 population 5 at 5 5\n"
    assert shell("step", 100).stdout == "generation 100 population 5\n"
    assert picture(shell("show").stdout) == moved(GLIDER, 30, 30)
    assert shell("save", "out.txt").returncode == 0
    assert (tmp_path / "out.txt").read_text() == "30 31\n31 32\n32 30\n32 31\n32 32\n"


@pytest.mark.parametrize(
    ("name", "start"),
    [
        ("a.RLE", b"#CXRLE"),
        ("a.cells", b"!Name"),
        ("a.lif", b"#Life 1.06"),
        ("a.mc", b"[M2]"),
        ("a.mc.gz", b"\x1f\x8b"),
        ("a.anything", b"18 39"),
    ],
)
def test_a_save_goes_by_its_extension(shell, game, tmp_path, name, start):
    game.place("glider", at=(18, 38))
    assert ("cannot hold the position" in shell("save", name).stderr) == (name == "a.cells")
    assert (tmp_path / name).read_bytes().startswith(start)
    game.clear()
    shell("load", name)
    assert picture(game.view().grid) == moved(GLIDER, 18, 38)


def test_a_save_says_what_its_format_cannot_hold(shell, game):
    game.new(edge="wrap", rule="HighLife")
    warnings = shell("save", "a.cells").stderr
    assert "cannot hold the rule B36/S23" in warnings and "cannot hold the wrap edge" in warnings


def test_json_works_before_and_after_the_command(shell):
    before, after = shell("--json", "status"), shell("status", "--json")
    assert json.loads(before.stdout) == json.loads(after.stdout)
    assert json.loads(after.stdout)["rows"] == 40
    assert json.loads(shell("set", 99, 0, "--json").stdout)["code"] == "out_of_bounds"


def test_a_script_stops_at_its_failing_line(shell, game):
    script = "# two cells\nset 1 1 2 2\n\nset 2 2 --no-alive\nset 40 0\nclear\n"
    assert_refused(shell("script", "-", stdin=script), 1, "line 5: row 40 is off the board")
    assert picture(game.view().grid) == {(1, 1)}
    assert_refused(shell("script", "-", stdin="play\njump"), 2, "line 2: unknown command 'jump'")


def test_a_dash_is_standard_input_wherever_a_file_is_read(shell, game):
    shell("load", "-", stdin="1 2\n").check_returncode()
    shell("place", "-", "--at", 5, 5, stdin="2o!").check_returncode()
    assert picture(game.view().grid) == {(1, 2), (5, 5), (5, 6)}
    assert "cells 3" in shell("inspect", "-", stdin="XXX").stdout
    assert_refused(shell("load", "-", stdin="1 x"), 1, "standard input: line 1")


def test_standard_input_serves_one_reader(shell, game, tmp_path):
    assert_refused(shell("script", "-", stdin="load -\n1 2\n"), 2, "line 1: - is standard input")
    (tmp_path / "twice").write_text("load -\nload -\n")
    assert_refused(shell("script", "twice", stdin="1 2\n"), 1, "line 2: standard input is closed")
    assert picture(game.view().grid) == {(1, 2)}


def test_help_does_not_end_a_script(shell):
    done = shell("script", "-", stdin="place --help\nset 1 1")
    assert done.stdout.startswith("usage:") and done.stdout.endswith("population 1\n")


def test_watch_streams_frames(shell, game):
    game.play()
    lines = shell("watch", "--frames", 3, "--rows", 1, "--cols", 2, "--json").stdout.splitlines()
    frames = [json.loads(line) for line in lines]
    assert [frame["grid"] for frame in frames] == [[".."]] * 3
    assert frames[0]["generation"] < frames[2]["generation"]


def test_load_takes_the_lab_file(shell, game):
    assert shell("load", ROOT / "docs/examples/inputfile").returncode == 0
    status = game.status()
    assert (status.rows, status.cols, status.edge, status.population) == (25, 25, "infertile", 18)


@pytest.mark.parametrize(
    ("words", "status", "cause"),
    [
        ("set 0 80", 1, "column 80 is off the board"),
        ("set one 2", 2, "'one' is not a whole number"),
        ("set 1 2 3", 2, "row 3 has no column"),
        ("speed fast", 2, "'fast' is not a number"),
        ("step -1", 2, "generations"),
        ("stpe", 2, "did you mean stop or step?"),
        ("--colour", 2, "unknown option"),
        ("load missing.txt", 1, "cannot read missing.txt"),
        ("save no/where.txt", 1, f"cannot write {Path('no/where.txt')}"),
        ("place unicorn", 1, "no pattern named 'unicorn'"),
        ("--game Main status", 2, "cannot name a game"),
        ("", 1, "needs a terminal"),
    ],
)
def test_a_mistake_gets_one_line(shell, words, status, cause):
    assert_refused(shell(*words.split()), status, cause)


def test_a_command_says_how_to_start_a_daemon():
    done = run("lifeclient", "status", LIFECLIENT_URL=f"127.0.0.1:{free_port()}")
    assert_refused(done, 3, "start one with `lifed`")


def test_the_client_never_loads_the_engine(shell):
    imports = shell("status", PYTHONPROFILEIMPORTTIME="1").stderr
    assert "websockets" in imports
    assert "numpy" not in imports and "numba" not in imports


def test_large_numbers_have_short_forms(shell):
    assert shell("step", "2^10").stdout == "generation 1024 population 0\n"
    assert shell("step", "1e3").stdout == "generation 2024 population 0\n"
    assert_refused(shell("step", "999999999^999"), 1, "generation limit")


def test_a_flag_cannot_be_shortened(shell):
    assert_refused(shell("place", "glider", "--rot", 90), 2, "see lifeclient place --help")


def test_watch_prints_events_and_outlasts_a_restart(start_daemon):
    daemon = start_daemon()
    words = f"--url {daemon.url} watch --rows 1 --cols 1 --events --reconnect --json".split()
    with subprocess.Popen(
        [sys.executable, "-m", "lifeclient", *words], stdout=subprocess.PIPE
    ) as watch:
        try:
            messages = map(json.loads, watch.stdout)
            assert next(messages)["type"] == "frame"
            daemon.kill()
            daemon = start_daemon(port=daemon.port)
            assert any(message["type"] == "frame" for message in messages)
            run("lifeclient", "--url", daemon.url, "--name", "ada", "clear")
            assert next(each for each in messages if each["type"] == "event")["who"] == "ada"
        finally:
            watch.kill()


@pytest.mark.parametrize("program", ["lifed", "lifeclient"])
def test_version(program):
    version = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["version"]
    assert run(program, "--version").stdout == f"{program} {version}\n"


def test_redirected_output_is_utf_8_whatever_the_system_prefers(shell, game):
    game.load(text="#N 森川のグライダー\nx = 3, y = 3\nbo$2bo$3o!")
    exported = shell("export", "rle", PYTHONIOENCODING="cp1252").stdout
    assert "#N 森川のグライダー" in exported
