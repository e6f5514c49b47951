"""The cap that keeps `make bench` within a laptop's means."""

import sys

import pytest

from benchmarks.capped import Usage, run_capped

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="it reads /proc")

CAP = Usage(memory=100 * 2**20, processes=3)
HOARD = "import time; kept = b'x' * 150 * 2**20; time.sleep(60)"


@pytest.mark.parametrize(
    ("script", "failure"),
    [
        ("true", ""),
        ("exit 3", "exit status 3"),
        (f'"$0" -c "{HOARD}" & wait', "over 100 MiB"),
        ("sleep 60 & sleep 60 & sleep 60 & wait", "over 3 processes"),
    ],
)
def test_a_part_is_ended_when_its_children_go_over_the_cap(script, failure):
    assert run_capped(["sh", "-c", script, sys.executable], CAP).failure == failure
