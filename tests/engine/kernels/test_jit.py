import shutil
import subprocess
import sys

import pytest

from tests.harness import ROOT

CACHED_NAME = "from lifed.engine.bounded.tiles import run_pass; print(run_pass.__qualname__)"


@pytest.mark.parametrize("changed", ["cells.py", "hashlife/interning.py"])
def test_a_change_anywhere_in_the_engine_compiles_the_kernels_again(tmp_path, changed):
    def cached_name():
        return subprocess.check_output([sys.executable, "-c", CACHED_NAME], cwd=tmp_path)

    shutil.copytree(
        ROOT / "lifed", tmp_path / "lifed", ignore=shutil.ignore_patterns("__pycache__")
    )
    before = cached_name()
    with (tmp_path / "lifed/engine" / changed).open("a") as source:
        source.write("# changed\n")
    assert cached_name() != before
