"""Rules that are compiled: what they do in each layout of cells, and how long their code lasts."""

import base64
import platform
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from lifed.base.errors import LifeError
from lifed.base.geometry import Shape
from lifed.engine.hashlife.plane import Plane
from lifed.engine.kernels import circuits
from lifed.engine.kernels.circuits import Circuits
from lifed.engine.kernels.design import gates_for
from lifed.engine.kernels.evolve import evolve
from lifed.engine.kernels.gates import INPUTS
from lifed.engine.kernels.jit import kernel
from lifed.engine.rules import life_like
from lifed.engine.rules.parsing import parse_rule
from lifed.engine.storage import bounded_board
from tests import oracle
from tests.engine.rules.stepping import in_golly, random_grid, trimmed
from tests.harness import ROOT, environment

BLOCKS = np.arange(512)  # a block's cells are the binary digits of its number, in reading order
OUTCOMES = {
    "random": np.random.default_rng(1).random(512) < 0.5,
    "sparse": np.random.default_rng(2).random(512) < 0.1,
    "nothing": BLOCKS < 0,
    "everything": BLOCKS >= 0,
    "the cell to the north-west": BLOCKS >= 256,
    "the opposite": BLOCKS & 16 == 0,
}


def as_a_rule(outcomes):
    return parse_rule("MAP" + base64.b64encode(np.packbits(outcomes)).decode())


def looked_up(outcomes, grid, generations):
    """On a torus."""
    for _ in range(generations):
        blocks = np.zeros(grid.shape, np.uint16)
        for down, across in np.ndindex(3, 3):
            blocks = 2 * blocks + np.roll(grid, (1 - down, 1 - across), (0, 1))
        grid = outcomes[blocks].view(np.uint8)
    return grid


@pytest.mark.parametrize("name", OUTCOMES)
@pytest.mark.parametrize(("rows", "cols"), [(1, 70), (101, 300), (512, 512), (530, 577)])
def test_any_map_runs_in_rows_and_in_strips(name, rows, cols):
    grid = np.random.default_rng(rows).integers(0, 2, (rows, cols), np.uint8)
    board = bounded_board(Shape(rows, cols, "wrap"), as_a_rule(OUTCOMES[name]), grid).after(17)
    assert bool(board.active and board.active.kind.in_strips) == (rows >= 512)
    assert np.array_equal(board.states(board.extent), looked_up(OUTCOMES[name], grid, 17))


@pytest.mark.parametrize("name", ["random", "the cell to the north-west"])
def test_any_map_runs_in_the_leaves_of_hashlife(name):
    outcomes, grid = OUTCOMES[name] & (BLOCKS > 0), random_grid(2, seed=3).astype(np.uint8)
    plane = Plane.empty(as_a_rule(outcomes)).with_cells(np.argwhere(grid) + 50).after(41)
    expected = np.argwhere(looked_up(outcomes, np.pad(grid, 50), 41))
    assert isinstance(plane, Plane)
    assert oracle.cells_of(plane) == set(map(tuple, expected.tolist()))


@pytest.mark.parametrize("name", ["B2n3/S23-q", "B34kz5e7c8/S23-a4ityz5k", "B2-a/S12"])
def test_letters_in_strips_give_what_golly_gives(name, tmp_path):
    grid = random_grid(2, seed=4, side=470, empty=0.5)
    padded = np.pad(grid, 21).astype(np.uint8)
    board = bounded_board(Shape(512, 512, "dead"), parse_rule(name), padded).after(20)
    assert board.active.kind.in_strips
    assert trimmed(board.states(board.extent)) == in_golly(tmp_path, "QuickLife", name, grid, 20)[1]


@pytest.mark.parametrize(
    ("name", "most"), [("B36/S23", 22), ("B3/S2-i34q", 32), ("B34kz5e7c8/S23-a4ityz5k", 75)]
)
def test_a_rule_takes_few_gates(name, most):
    assert len(gates_for(parse_rule(name))) - INPUTS <= most


def new_rule(born):
    """An object that no cache holds."""
    return life_like.parse(f"B{born}/S23")


@kernel
def _evolve(circuit, source, target):
    evolve(circuit, source, target, 16, 56, 8)


def runs_as(circuit, born):
    cells = oracle.moved(oracle.soup(3, 400, seed=5), 3, 5)
    grid, target = np.zeros((9, 512), np.uint8), np.zeros(72, np.uint64)
    grid[tuple(zip(*cells, strict=True))] = 1
    _evolve(circuit, np.packbits(grid, bitorder="little").view(np.uint64), target)
    found = np.argwhere(np.unpackbits(target.view(np.uint8), bitorder="little").reshape(9, 512))
    return set(map(tuple, found.tolist())) == oracle.step(cells, born=(born,))


@pytest.fixture
def engines(monkeypatch):
    """One for each time that a rule is compiled."""
    made, compile_module = [], circuits.compiled

    def noting(*module):
        engine, addresses = compile_module(*module)
        made.append(engine)
        return engine, addresses

    monkeypatch.setattr(circuits, "compiled", noting)
    return made


def test_code_lasts_while_a_rule_or_a_circuit_is_held_and_no_longer(engines):
    store, first, twin = Circuits(limit=10, kept_unused=1), new_rule(1), new_rule(1)
    store.circuit_for(first)
    store.circuit_for(twin)
    del first
    circuit = store.circuit_for(new_rule(2))
    for born in (4, 5, 6, 6):
        store.circuit_for(new_rule(born))
    assert runs_as(store.circuit_for(twin), 1)
    assert runs_as(circuit, 2)
    assert [engine.closed for engine in engines] == [False, False, True, False, False]


def test_a_rule_over_the_limit_is_refused_until_another_is_dropped(engines):
    store, held = Circuits(limit=2, kept_unused=2), [new_rule(1), new_rule(2)]
    for born in (1, 2):
        store.circuit_for(held[born - 1])
    with pytest.raises(LifeError, match="limit of 2 different"):
        store.circuit_for(new_rule(4))
    assert len(engines) == 2
    held.pop()
    assert runs_as(store.circuit_for(new_rule(4)), 4)
    assert runs_as(store.circuit_for(held[0]), 1)
    assert len(store) == 2


def test_threads_that_ask_together_compile_each_rule_once(engines):
    store, births = Circuits(limit=10, kept_unused=0), [1, 2, 4] * 3
    with ThreadPoolExecutor(len(births)) as threads:
        found = list(threads.map(store.circuit_for, map(new_rule, births)))
    assert all(map(runs_as, found, births))
    assert len(engines) == 3


@pytest.mark.skipif(platform.machine() != "x86_64", reason="it names features of x86")
def test_vectors_as_wide_as_those_of_avx_512_give_the_same_cells():
    """LLVM splits them up, since the feature is taken away again."""
    variables = environment(NUMBA_CPU_NAME="generic", NUMBA_CPU_FEATURES="+avx512f,-avx512f,-avx")
    command = [sys.executable, "-m", "pytest", "-q", __file__, "-k", "in_strips and random"]
    subprocess.run(command, check=True, cwd=ROOT, env=variables)
