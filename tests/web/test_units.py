"""The page's pure modules, under node."""

import subprocess
from pathlib import Path

import pytest

from tests.harness import PATIENCE, required


@pytest.mark.parametrize(
    "path", sorted(Path(__file__).parent.glob("*.test.mjs")), ids=lambda path: path.name
)
def test_under_node(path):
    done = subprocess.run(
        [required("node"), path], capture_output=True, text=True, timeout=PATIENCE
    )
    assert done.returncode == 0, done.stdout + done.stderr
