"""Rules are compiled on one thread, which people take in turn."""

import threading
from concurrent.futures import wait

from lifed.base.compiling import RuleNotCompiled
from lifed.compiler.rules import RuleCompiler
from tests import oracle
from tests.harness import Wire, until

HOLDING = """
import pathlib, time, lifed.engine.kernels.circuits as circuits
compiled = circuits.compiled
def held(*module):
    while pathlib.Path("hold").exists():
        pathlib.Path("held").touch()
        time.sleep(0.01)
    return compiled(*module)
circuits.compiled = held
"""
SOUP = oracle.soup(9, 9, seed=1)


def game_under(daemon, born):
    """It is too large to be stepped without its rule's code."""
    wire = Wire(f"{daemon.url}/games/born-{born}")
    wire.ask("new", rows=600, cols=600, rule=f"B{born}/S23")
    wire.ask("set", cells=sorted(SOUP))
    return wire


def test_one_persons_rules_do_not_all_go_before_anothers(monkeypatch):
    monkeypatch.setattr("lifed.compiler.rules._GONE_SECONDS", 600)
    compiler, made, go_on = RuleCompiler(), [], threading.Event()

    def wanted_by(person):
        return RuleNotCompiled(lambda: go_on.wait() and made.append(person), lambda: False), person

    waiting = [wanted_by(person) for person in ("Ada", "Ada", "Ada", "Ada", "Bo")]
    while waiting := [each for each in waiting if not compiler.is_done_with(*each)]:
        go_on.set()
        wait([missing.making for missing, _ in waiting if missing.making])
        go_on.clear()
    assert made == ["Ada", "Ada", "Bo", "Ada", "Ada"]


def test_those_who_wait_for_rules_hold_nobody_up_and_can_cancel(start_daemon, tmp_path):
    daemon = start_daemon(prelude=HOLDING, cwd=tmp_path)
    (tmp_path / "hold").touch()
    births = range(34, 39), range(45, 49)  # more than the daemon has threads
    first, *others = waiting = [game_under(daemon, born) for some in births for born in some]
    for wire in waiting:
        wire.send(id=1, cmd="step")
    until((tmp_path / "held").exists)
    assert Wire(f"{daemon.url}/games/born-34").ask("status")["generation"] == 0
    assert Wire(daemon.url).ask("set", cells=[[0, 0]])["population"] == 1
    for wire in others:
        wire.send(id=2, cmd="cancel", request=1)
        assert wire.receive("reply", "error")["code"] == "cancelled"
    (tmp_path / "hold").unlink()
    expected = oracle.step(SOUP, 1, 600, 600, "dead", born=(3, 4))
    assert first.receive("reply", "error")["result"]["population"] == len(expected)


def test_a_rule_over_the_limit_refuses_a_step_and_halts_the_clock(start_daemon):
    prelude = "import lifed.engine.kernels.circuits as each; each.circuit_for.__self__._limit = 0"
    wire = game_under(start_daemon(prelude=prelude), 36)
    assert wire.ask("step")["code"] == "too_big"
    wire.ask("watch", rows=4, cols=4)
    wire.send(cmd="play")
    while (event := wire.receive("event"))["kind"] != "halted":
        pass
    assert "different two-state rules" in event["summary"]
