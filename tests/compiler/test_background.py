"""Real daemons with nothing compiled."""

import os
import sys
from pathlib import Path
from subprocess import PIPE, Popen

import pytest

from lifeclient import connect_blocking
from lifed.engine.kernels import shelf
from tests import oracle
from tests.cold import BLINKER, Cold, large_board, store_with_steps_to_replay
from tests.harness import ROOT, Daemon, Wire, environment, run, until

pytestmark = pytest.mark.skipif(
    sys.platform != "linux", reason="it follows processes as Linux has them"
)


@pytest.fixture
def cold(tmp_path):
    return Cold(tmp_path)


@pytest.fixture
def daemon(start_daemon, cold):
    started = start_daemon(prelude=cold.prelude)
    yield started
    assert "Traceback" not in started.log


def live_cells(game):
    return {cell for cell, state in game.view(states=True).cell_states.items() if state}


def await_compiler(wire, cmd, **fields):
    wire.send(id=1, cmd=cmd, progress=True, **fields)
    while not (message := wire.receive("progress", "reply", "error")).get("compiling"):
        assert message["type"] == "progress", message


def is_running(process_id):
    try:
        return Path(f"/proc/{process_id}/stat").read_text().rpartition(")")[2].split()[0] != "Z"
    except OSError:
        return False


@pytest.mark.parametrize("edge", ["dead", "unbounded"])
def test_step_and_play_need_no_kernel(url, cold, edge):
    start = oracle.moved(oracle.R_PENTOMINO, 20, 40)
    with connect_blocking(url) as game:
        game.new(edge=edge)
        game.set(sorted(start))
        game.step(50)
        assert live_cells(game) == oracle.step(start, 50, 40, 80, edge)
        game.play()
        until(lambda: game.status().generation > 51)
    assert not list(cold.cache.rglob("*.kernel"))


def test_check_needs_no_kernel(url):
    with connect_blocking(url) as game:
        game.attempt("long-life")
        game.set(sorted(oracle.moved(oracle.R_PENTOMINO, 30, 40)))
        assert game.check().solved


@pytest.mark.parametrize("kind", ["turns", "duel"])
def test_the_computer_needs_no_kernel(url, kind):
    with connect_blocking(url, name="Ada") as game:
        game.speed("max")
        game.match(kind, computer=1, level=8, rounds=2)
        game.enlist()
        for seat in game.turns():
            game.ready(round=seat.round)
        own, computers = game.status().match.scores
        assert own == 0 < computers


def test_whoever_waits_is_told_holds_nothing_and_can_cancel(daemon):
    urls = [f"{daemon.url}/games/large-{number}" for number in range(8)]  # more than its threads
    waiting = [large_board(url) for url in urls]
    for wire in waiting:
        await_compiler(wire, "step")
    reader = Wire(urls[0])
    await_compiler(reader, "populations")
    assert Wire(urls[0]).ask("set", cells=[[9, 9]])["population"] == 4
    for wire in (*waiting, reader):
        wire.send(id=2, cmd="cancel", request=1)
        assert wire.receive("reply", "error")["code"] == "cancelled"
    assert Wire(urls[0]).hello["status"]["generation"] == 0


@pytest.mark.parametrize("cmd", ["step", "populations"])
def test_whoever_waits_only_for_numba_to_load_can_cancel_too(start_daemon, cold, tmp_path, cmd):
    loading = tmp_path / "loading"
    prelude = f"""{cold.prelude}
import pathlib, time, lifed.compiler.background as background
background._load_numba = lambda: (pathlib.Path({str(loading)!r}).touch(), time.sleep(600))"""
    wire = large_board(start_daemon(prelude=prelude).url)
    wire.send(id=1, cmd=cmd)
    until(loading.exists)
    wire.send(id=2, cmd="cancel", request=1)
    assert wire.receive("reply", "error")["code"] == "cancelled"


def test_two_threads_that_load_numba_do_not_wait_for_each_other(start_daemon, tmp_path):
    """Each is held up just where a busy machine could hold it."""
    prelude = """
import time, numba.core.cpu as cpu, lifed.compiler.background as background
init, load = cpu.CPUContext.init, background._load_numba
cpu.CPUContext.init = lambda context: (time.sleep(1), init(context))
background._load_numba = lambda: (time.sleep(0.6), load())"""
    url = start_daemon(prelude=prelude, cwd=tmp_path).url  # not forked, so numba is yet to load
    large = large_board(f"{url}/games/large")
    assert Wire(url).ask("step")["generation"] == 1
    assert large.ask("step")["generation"] == 1


def test_a_seed_gives_the_same_soup_though_the_command_had_to_begin_again(start_daemon):
    lacking_once = """
import lifed.game.edits as edits
from lifed.base.compiling import RuleNotCompiled
with_soup, tries = edits.with_soup, []
def lacking(*given):
    board = with_soup(*given)
    tries.append(1)
    if len(tries) == 1:
        raise RuleNotCompiled(int, lambda: True)
    return board
edits.with_soup = lacking"""
    grids = []
    for prelude in (None, lacking_once):
        daemon = start_daemon("--seed", 7, "--fresh", prelude=prelude)
        with connect_blocking(daemon.url) as game:
            game.random()
            grids.append(game.view().grid)
        daemon.stop()
    assert grids[0] == grids[1]


def test_a_step_that_lacks_a_kernel_halfway_is_taken_back(wire):
    client = wire()
    client.ask("new", edge="unbounded")
    client.ask("set", cells=sorted(oracle.moved(oracle.GLIDER, 230, 230)) + BLINKER)
    client.send(id=1, cmd="step", generations=250, progress=True)
    assert client.receive("progress")["done"]
    while not client.receive("progress").get("compiling"):
        pass
    assert wire().hello["status"]["generation"] == 0


@pytest.mark.parametrize("fails", [False, True])
def test_commands_and_clocks_go_on_whether_the_compiler_ends_well_or_not(daemon, cold, fails):
    stepper, player = (large_board(f"{daemon.url}/games/{name}") for name in ("one", "two"))
    await_compiler(stepper, "step", generations=3)
    player.ask("watch", rows=4, cols=4)
    player.send(cmd="play")
    while player.receive("event")["kind"] != "compiling":
        pass
    cold.fail() if fails else cold.let_go()
    assert stepper.receive("reply", "error")["result"]["generation"] == 3
    while not player.receive("frame")["generation"]:
        pass
    assert ("the compiler ended with status 3" in daemon.log) == fails
    assert len(cold.compilers) == 2  # one that warms, and one for both games


@pytest.mark.parametrize("name", ["main", "other"])
def test_a_stored_game_that_needs_a_kernel_holds_up_only_those_who_join_it(
    start_daemon, cold, name
):
    daemon = start_daemon()
    store_with_steps_to_replay(f"{daemon.url}/games/{name}")
    daemon.kill()
    daemon = start_daemon(prelude=cold.prelude)
    assert Wire(f"{daemon.url}/games/new").ask("set", cells=BLINKER)["population"] == 3
    words = [sys.executable, "-m", "lifeclient", "--url", daemon.url, "--game", name, "stop"]
    with Popen(words, env=environment(), stdout=PIPE, stderr=PIPE, text=True) as shell:
        assert "waiting to join: lifed is compiling" in shell.stderr.readline()
        cold.let_go()
        assert "population 3" in shell.communicate()[0]


def test_a_daemon_stops_while_a_stored_game_waits_and_it_runs_at_the_next_start(start_daemon, cold):
    daemon = start_daemon()
    store_with_steps_to_replay(daemon.url)
    daemon.kill()
    daemon = start_daemon(prelude=cold.prelude)
    assert daemon.stop() == 0 and "Traceback" not in daemon.log
    assert Wire(start_daemon().url).hello["status"]["running"]


def test_a_daemon_stops_while_someone_waits(daemon, url):
    await_compiler(large_board(url), "step")
    assert daemon.stop() == 0


def test_daemons_share_one_compiler_which_is_modest_and_dies_with_its_own(tmp_path, cold):
    daemons = []
    try:
        for name in ("first", "second"):
            (tmp_path / name).mkdir()
            daemons.append(Daemon(tmp_path / name, prelude=cold.prelude))
            [warmer] = until(lambda: cold.compilers)
        cold.let_go()
        until(lambda: os.getpriority(os.PRIO_PROCESS, warmer) == 19)
        assert cold.compilers == {warmer}
        daemons[0].kill()
        until(lambda: not is_running(warmer) and len(cold.compilers) == 2)
    finally:
        for each in daemons:
            each.kill()


def test_once_all_is_compiled_a_daemon_starts_no_process(start_daemon, cold, monkeypatch):
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(cold.cache))
    shelf.place_for(shelf.completion_name()).touch()
    daemon = start_daemon(prelude=cold.prelude)
    large_board(daemon.url)
    assert daemon.stop() == 0
    assert not cold.compilers


def test_the_lab_is_printed_without_a_kernel(tmp_path):
    done = run("lifed", "run", ROOT / "docs/examples/inputfile", NUMBA_CACHE_DIR=str(tmp_path))
    assert done.returncode == 0 and done.stdout
    assert not list(tmp_path.rglob("*.kernel"))
