import subprocess
import sys
import tomllib
from graphlib import TopologicalSorter

import grimp
import pytest
from packaging.requirements import Requirement

from tests.harness import ROOT


@pytest.mark.parametrize(
    ("platform", "machine", "allowed"),
    [
        ("darwin", "x86_64", ["0.62.1"]),
        ("darwin", "arm64", ["0.62.1", "0.63.0"]),
        ("linux", "x86_64", ["0.62.1", "0.63.0"]),
    ],
)
def test_only_intel_macs_keep_to_an_older_numba(platform, machine, allowed):
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    system = {"sys_platform": platform, "platform_machine": machine}
    versions = ["0.62.1", "0.63.0"]
    for need in map(Requirement, project["dependencies"]):
        if need.name == "numba" and (not need.marker or need.marker.evaluate(system)):
            versions = list(need.specifier.filter(versions))
    assert versions == allowed


def test_no_files_import_each_other_in_a_circle():
    """Imports within functions, and those only for type checking, count too."""
    graph = grimp.build_graph("lifed", "lifeclient", cache_dir=None)
    imports = {name: graph.find_modules_directly_imported_by(name) for name in graph.modules}
    order = list(TopologicalSorter(imports).static_order())  # its CycleError names the circle
    assert order.index("lifed.engine.storage") < order.index("lifed.engine.boards")


def test_the_daemon_starts_without_numba():
    program = "import sys, lifed.cli, lifed.daemon; sys.exit('numba' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", program]).returncode == 0
