"""Golly and lifelib on the same files, timed without their start-up and parsing."""

import importlib.util
import re
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

GOLLY_PATTERNS = Path("/usr/share/golly/Patterns")
GOLLY_RULES = Path("/usr/share/golly/Rules")

_LIFELIB = """
import sys, time, lifelib
pattern = lifelib.load_rules("b3s23").lifetree(memory=1280, n_layers=1).load(sys.argv[1])
start = time.perf_counter()
population = pattern.advance(int(sys.argv[2])).population
print(time.perf_counter() - start, population)
"""


class Timed(NamedTuple):
    seconds: float
    population: int


def bgolly(path: Path, generations: int, algorithm: str, stride: int | None = None) -> Timed:
    """From its own timestamps: the one at generation 0 comes after the file is read."""
    steps = f"-M 1280 -b -m {generations} -i {stride or generations}".split()
    options = ["-a", algorithm, "-s", f"{GOLLY_RULES}/", *steps]
    printed = subprocess.run(["bgolly", *options, path], capture_output=True, text=True).stdout
    marks = re.findall(r"^([\d.e-]+) pop ([\d,]+)$", printed, re.MULTILINE)
    return Timed(float(marks[-1][0]) - float(marks[0][0]), int(marks[-1][1].replace(",", "")))


def has_lifelib() -> bool:
    return importlib.util.find_spec("lifelib") is not None


def lifelib(path: Path, generations: int) -> Timed:
    command = [sys.executable, "-c", _LIFELIB, path, str(generations)]
    done = subprocess.run(command, capture_output=True, text=True, check=True, cwd=path.parent)
    taken, population = done.stdout.split()[-2:]
    return Timed(float(taken), int(population))
