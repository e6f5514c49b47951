"""Parents, against every pattern of a tiny region."""

import base64
import random
import sys
from itertools import combinations, product

import pytest

from lifed import Pattern
from lifed.analysis.questions import parents
from lifed.analysis.stepping import finished
from lifed.base.budget import Budget
from lifed.base.errors import LifeError
from lifed.base.geometry import UNBOUNDED, Region, Shape
from lifed.engine.boards import empty_board
from lifed.engine.cells import as_cells
from lifed.engine.rules.parsing import LIFE
from tests import oracle

# Nicolay Beluchenko's Garden of Eden 5.
EDEN = Pattern.parse(
    "b3o2b2o$b2obobob3o$b3o2b5o$obobobobobo$4obobobo$4b3o$bobobob4o$obobobobobo$5o2b3o$"
    "3obobob2o$3b2o2b3o!"
)
COMPASS = [(-1, 0), (-1, 1), (0, 1), (1, 1), (1, 0), (1, -1), (0, -1), (-1, -1)]
MAP = "MAP" + base64.b64encode(bytes(1) + random.Random(0).randbytes(63)).decode().rstrip("=")
RULES = ["B3/S23", "B2/S", "B2-a3i/S12ce", "B2/S34H", "B13/S012V", MAP]
SQUARE = list(product(range(3), repeat=2))
EVERY = [set(cells) for count in range(10) for cells in combinations(SQUARE, count)]


def glider_under(name):
    return Pattern.parse(f"x = 3, y = 3, rule = {name}\nbo$2bo$3o!")


def by_table(cells, rule):
    def lives(row, col):
        around = [(row + down, col + across) in cells for down, across in COMPASS]
        arrangement = sum(is_live << bit for bit, is_live in enumerate(around))
        return arrangement in (rule.stays if (row, col) in cells else rule.born)

    return {cell for cell in product(range(-1, 4), repeat=2) if lives(*cell)}


def check_against_brute_force(empty, step):
    fewest = {frozenset(step(cells)): len(cells) for cells in reversed(EVERY)}
    chance = random.Random(0)
    children = chance.choices(list(fewest), k=12)
    for wanted in children + chance.sample(EVERY, 12):
        found = finished(parents.parent(empty, as_cells(sorted(wanted)), Region(0, 0, 3, 3), 30))
        assert (None if found is None else len(found)) == fewest.get(frozenset(wanted))
        assert found is None or step(set(map(tuple, found.tolist()))) == wanted


@pytest.mark.parametrize("name", RULES)
def test_the_plane_agrees_with_brute_force(name):
    rule = glider_under(name)._rule
    check_against_brute_force(empty_board(UNBOUNDED, rule), lambda cells: by_table(cells, rule))


@pytest.mark.parametrize("edge", ["dead", "wrap", "infertile"])
@pytest.mark.parametrize("size", [(3, 3), (4, 5), (7, 7)])
@pytest.mark.parametrize(("name", "born"), [("B3/S23", (3,)), ("B03/S23", (0, 3))])
def test_a_bounded_board_agrees_with_brute_force(edge, size, name, born):
    empty = empty_board(Shape(*size, edge), glider_under(name)._rule)
    check_against_brute_force(empty, lambda cells: oracle.step(cells, 1, *size, edge, born))


@pytest.mark.parametrize(
    "shape",
    [
        *(Shape(4, 4, edge) for edge in ("klein", "cross", "sphere")),
        Shape(4, 5, "wrap", shift=1),
        Shape(0, 4, "wrap"),
        Shape(3, 0, "dead"),
    ],
)
def test_other_seams_agree_with_the_engine(shape):
    empty = empty_board(shape, LIFE)
    check_against_brute_force(
        empty, lambda cells: oracle.cells_of(empty.with_cells(as_cells(sorted(cells))).after(1))
    )


@pytest.mark.parametrize("name", ["B03/S23", "B0123478/S01234678"])
@pytest.mark.parametrize("generations", [1, 2])
def test_a_background_that_is_on_or_flashes(name, generations):
    pattern = glider_under(name).after(generations)
    assert pattern.parent(seconds=2).after(1) == pattern


def test_a_garden_of_eden_has_none():
    assert EDEN.parent(margin=3) is None


def test_running_out_of_time_is_never_none(monkeypatch):
    with pytest.raises(TimeoutError):
        EDEN.parent(seconds=1e-9)
    monkeypatch.setattr(parents._Search, "attempt", lambda *_: None)
    with pytest.raises(TimeoutError):
        Pattern.parse("3o!").parent(seconds=0.1)


def test_initials_go_back_several_generations(monkeypatch):
    monkeypatch.setattr(parents, "_THINNING_SECONDS", 0.1)
    pattern = initials = Pattern.parse("obob3o$obo2bo$3o2bo$obo2bo$obob3o!")
    for _ in range(3):
        pattern = pattern.parent(margin=2)
    assert oracle.step(set(pattern.cells), 3) == initials.cells


def test_empty_space_is_left_empty():
    assert len(Pattern.parse("3o30$27b3o!").parent().cells) <= 12


def test_nothing_comes_from_nothing():
    assert not Pattern.parse("2o!").after(1).parent().cells


@pytest.mark.parametrize(
    ("pattern", "options", "code"),
    [
        (glider_under("B2/S/C3"), {}, "unsupported"),
        (Pattern.parse("o62$62bo!"), {}, "too_big"),
        *((EDEN, {"margin": margin}, "bad_request") for margin in (-1, 9)),
        *((EDEN, {"seconds": seconds}, "bad_request") for seconds in (0, 301, float("nan"))),
    ],
)
def test_refusals(pattern, options, code):
    with pytest.raises(LifeError) as refusal:
        pattern.parent(**options)
    assert refusal.value.code == code


def test_without_the_solver_it_says_what_to_install(monkeypatch):
    monkeypatch.setitem(sys.modules, "pysat.solvers", None)
    with pytest.raises(LifeError, match=r"lifed\[sat\]"):
        EDEN.parent()


def test_the_solver_claims_memory():
    class Tight(Budget):
        def claim(self, purpose, nbytes):
            if nbytes > 2**24:
                raise LifeError("too_big", purpose)

    with pytest.raises(LifeError, match="solver"):
        Tight().run(EDEN.parent)


def test_dropping_the_work_frees_the_solver(monkeypatch):
    solver = parents._new_solver()
    monkeypatch.setattr(parents, "_new_solver", lambda: solver)
    work = parents.parent_on_plane(EDEN._board(), 1, 30)
    next(work)
    assert solver.gluecard
    del work
    assert not solver.gluecard
