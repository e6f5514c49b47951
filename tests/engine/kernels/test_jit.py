"""Compiling a kernel once, and finding it again."""

import os
import shutil
import subprocess
import sys

import pytest

from tests.harness import ROOT, environment

# It prints a result, and how often it compiled.
DOUBLE = "from doubling import double; {}print(double(4), len(double.stats.cache_misses))"
COMPILED, LOADED = ["8", "1"], ["8", "0"]


@pytest.fixture(autouse=True)
def doubling(tmp_path):
    (tmp_path / "doubling.py").write_text(
        "from lifed.engine.kernels.jit import kernel\n"
        "@kernel\ndef double(number): return 2 * number\n"
    )


@pytest.fixture
def installation(tmp_path):
    shutil.copytree(
        ROOT / "lifed", tmp_path / "lifed", ignore=shutil.ignore_patterns("__pycache__")
    )
    return tmp_path / "lifed"


def start(folder, prelude="", stderr=None, **variables):
    variables = environment(**{"NUMBA_CACHE_DIR": str(folder / "cache"), **variables})
    words = [sys.executable, "-c", DOUBLE.format(prelude)]
    return subprocess.Popen(
        words, cwd=folder, env=variables, text=True, stdout=subprocess.PIPE, stderr=stderr
    )


def doubled(folder, prelude="", **details):
    return start(folder, prelude, **details).communicate()[0].split()


def test_a_change_anywhere_in_the_engine_compiles_the_kernels_again(tmp_path, installation):
    assert doubled(tmp_path) == COMPILED
    with (installation / "engine/hashlife/forest.py").open("a") as source:
        source.write("# changed\n")
    assert doubled(tmp_path) == COMPILED


def test_another_processor_has_kernels_of_its_own(tmp_path):
    assert doubled(tmp_path) == doubled(tmp_path, NUMBA_CPU_NAME="generic") == COMPILED
    assert doubled(tmp_path) == LOADED


def test_a_spoiled_cache_is_compiled_afresh_and_mended(tmp_path):
    pytest.importorskip("resource")
    full_disk = "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (0, 0)); "
    assert doubled(tmp_path, full_disk) == doubled(tmp_path) == COMPILED
    [file] = (tmp_path / "cache").rglob("*.kernel")
    file.write_bytes(b"")
    assert [doubled(tmp_path), doubled(tmp_path)] == [COMPILED, LOADED]


def test_processes_that_start_together_compile_once(tmp_path):
    processes = [start(tmp_path) for _ in range(3)]
    results = [each.communicate()[0].split() for each in processes]
    assert sorted(results) == [LOADED, LOADED, COMPILED]


@pytest.mark.skipif(sys.platform != "linux", reason="the folders are Linux's")
@pytest.mark.parametrize("writable", ["XDG_CACHE_HOME", "LIFED_DATA_DIR", "TMPDIR"])
def test_an_installation_that_cannot_be_written_to_compiles_once(tmp_path, installation, writable):
    blocked, spare = installation / "engine/__pycache__", tmp_path / "spare"
    blocked.touch()  # which stops root too
    spare.mkdir()
    folders = {"NUMBA_CACHE_DIR": "", "XDG_CACHE_HOME": str(blocked), writable: str(spare)}
    assert [doubled(tmp_path, **folders), doubled(tmp_path, **folders)] == [COMPILED, LOADED]
    assert list(spare.rglob("*.kernel"))


@pytest.mark.skipif(sys.platform == "win32", reason="it needs a pty")
def test_only_a_terminal_is_told_why_it_waits(tmp_path):
    reader, terminal = os.openpty()
    assert doubled(tmp_path, stderr=terminal) == COMPILED
    os.close(terminal)
    with os.fdopen(reader, "rb", 0) as screen:
        assert b"compiling kernels, only this once" in screen.read(1000)
    piped = start(tmp_path, stderr=subprocess.PIPE, NUMBA_CACHE_DIR=str(tmp_path / "other"))
    assert piped.communicate() == ("8 1\n", "")
