import shutil
import subprocess
import sys

import pytest

from tests.harness import ROOT, environment

CACHED_NAME = "from lifed.engine.bounded.by_rows import run_pass; print(run_pass.__qualname__)"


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


def test_a_spoiled_cache_is_compiled_afresh_and_mended(tmp_path):
    (tmp_path / "doubling.py").write_text(
        "from lifed.engine.kernels.jit import kernel\n"
        "@kernel\ndef double(number): return 2 * number\n"
    )

    def result_and_hits(prelude=""):
        program = f"from doubling import double; {prelude}print(double(4), len(double.stats[1]))"
        variables = environment(NUMBA_CACHE_DIR=str(tmp_path / "cache"))
        words = [sys.executable, "-c", program]
        return subprocess.check_output(words, cwd=tmp_path, env=variables, text=True).split()

    full_disk = "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (0, 0)); "
    assert result_and_hits(full_disk) == result_and_hits() == ["8", "0"]
    for suffix in ("nbi", "nbc"):
        [file] = (tmp_path / "cache").rglob(f"*.{suffix}")
        file.write_bytes(b"")
        assert [result_and_hits(), result_and_hits()] == [["8", "0"], ["8", "1"]]
