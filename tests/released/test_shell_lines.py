"""Shell lines of the first release.

In a transcript `$` starts a command, and `?` gives an exit status other than 0. The other lines are
what it prints: `*` stands for any text, and a last line of `...` lets it print further lines.
"""

import json
import re
import shlex
from pathlib import Path

import pytest

from tests.harness import run
from tests.released.matching import holds

HERE = Path(__file__).parent
DAEMON_FLAGS = """--host --port --rows --cols --edge --rule --rate --threads --seed --patterns
    --data-dir --fresh --idle-seconds --allow-host --exit-when-empty --auth --host-token
    --player-token --viewer-token --tls-cert --tls-key --max-message-bytes --max-json-depth
    --max-board-cells --max-view-cells --max-games --max-connections --max-views --max-memory-mib
    --max-plane-mib --max-history-mib --max-in-flight --max-commands-a-second --max-stall-seconds"""
CLIENT_FLAGS = "--url --game --name --token --style --live --dead --patterns --json"


def is_like(printed, recorded):
    if recorded.startswith("{"):
        return holds(json.loads(printed), json.loads(recorded))
    return re.fullmatch(".*".join(map(re.escape, recorded.split("*"))), printed)


def check_lines(printed, recorded):
    if recorded[-1:] == ["..."]:
        remaining = iter(printed)
        return all(any(is_like(line, each) for line in remaining) for each in recorded[:-1])
    return len(printed) == len(recorded) and all(map(is_like, printed, recorded))


@pytest.mark.parametrize("name", ["playing", "files", "history"])
def test_shell_lines(name, start_daemon, tmp_path):
    variables = {"LIFECLIENT_URL": start_daemon().url, "LIFECLIENT_NAME": "ada"}
    (tmp_path / "inputfile").write_text("1\n.....\n..X..\n..X..\n..X..\n.....\n")
    (tmp_path / "moves").write_text("# a comment\nclear\nset 1 1 '2 2'\nstep\n")
    steps = re.split(r"(?m)^\$ ", (HERE / f"shell-{name}.txt").read_text())[1:]
    assert len(steps) > 10
    for step in steps:
        command, *recorded = step.splitlines()
        status = int(recorded.pop()[2:]) if recorded and recorded[-1].startswith("? ") else 0
        done = run(*shlex.split(command), cwd=tmp_path, **variables)
        assert done.returncode == status, (command, done.stderr)
        assert check_lines(done.stdout.splitlines(), recorded), (command, done.stdout)


@pytest.mark.parametrize(
    ("program", "flags"), [("lifed", DAEMON_FLAGS), ("lifeclient", CLIENT_FLAGS)]
)
def test_flags(program, flags):
    assert set(flags.split()) <= set(re.findall("--[a-z-]+", run(program, "--help").stdout))


def test_routes_and_metrics(start_daemon):
    daemon = start_daemon()
    statuses = {"/": 200, "/games/other": 200, "/healthz": 200, "/games/No": 404, "/x": 404}
    assert {path: daemon.get(path).status for path in statuses} == statuses
    metrics = set(re.findall(r"# TYPE lifed_(\w+)", daemon.get("/metrics").text))
    assert metrics >= {
        *("connections", "viewers", "games", "tick_lateness_seconds", "frames_sent_total"),
        *("frames_skipped_total", "refusals_total", "dropped_total"),
    }
