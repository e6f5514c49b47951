"""`parent`, on a real daemon."""

import pytest

from tests import oracle

HARD = sorted(oracle.soup(60, 60, seed=1))


def board_with(wire, cells, rule="Life", **shape):
    client = wire()
    client.ask("new", **shape or {"edge": "unbounded"})
    assert "code" not in client.ask("rule", rule=rule)
    client.ask("set", cells=sorted(cells))
    return client


def cells_on(client):
    return oracle.picture(client.ask("view", top=0, left=0, rows=20, cols=20)["grid"])


def take(client, found):
    return client.ask("place", **{name: found[name] for name in ("text", "at", "over", "checksum")})


@pytest.mark.parametrize(
    ("rule", "edge", "corner", "generation"),
    [
        ("Life", "dead", 0, 0),
        ("Life", "wrap", 0, 0),
        ("Life", "unbounded", 5, 0),
        ("B2/S34H", "wrap", 5, 0),
        ("B0123478/S01234678", "unbounded", 5, 1),
    ],
)
def test_a_parent_that_is_taken_steps_to_the_board(wire, rule, edge, corner, generation):
    size = {} if edge == "unbounded" else {"rows": 20, "cols": 20}
    cells = oracle.moved(oracle.picture("XX XX"), corner, corner)
    client = board_with(wire, cells, rule, edge=edge, **size)
    client.ask("step", generations=generation)
    before = cells_on(client)
    found = client.ask("parent", margin=2)
    assert found["kind"] == "found" and not found["warnings"]
    assert cells_on(client) == before
    take(client, found)
    assert cells_on(client) == set(map(tuple, found["cells"]))
    client.ask("step")
    assert cells_on(client) == before


def test_a_region_is_taken_on_its_own_and_neighbours_get_a_warning(wire):
    glider = oracle.moved(oracle.GLIDER, 5, 5)
    client = board_with(wire, glider | {(5, 10), (500, 500)})
    assert client.ask("parent")["code"] == "too_big"
    found = client.ask("parent", top=0, left=0, rows=9, cols=9)
    assert found["region"] == {"top": 4, "left": 4, "rows": 5, "cols": 5}
    assert oracle.step(set(map(tuple, found["cells"]))) == glider
    assert "other cells are near" in found["warnings"][0]


def test_taking_one_erases_only_the_cells_that_it_is_a_parent_of(wire):
    glider, beside = oracle.moved(oracle.GLIDER, 5, 5), {(row, 8) for row in range(4, 9)}
    client = board_with(wire, glider | beside)
    found = client.ask("parent", top=5, left=5, rows=3, cols=3)
    take(client, found)
    assert cells_on(client) == set(map(tuple, found["cells"])) | beside


@pytest.mark.parametrize(
    ("change", "fields", "is_taken"),
    [
        ("step", {}, False),
        ("set", {"cells": [[6, 6]]}, False),
        ("rule", {"rule": "B36/S23"}, False),
        ("set", {"cells": [[15, 15]]}, True),
    ],
)
def test_one_is_taken_only_while_its_cells_are_as_they_were(wire, change, fields, is_taken):
    client = board_with(wire, oracle.moved(oracle.GLIDER, 5, 5))
    found = client.ask("parent")
    wire().ask(change, **fields)
    before = cells_on(client)
    assert take(client, found).get("reason") == (None if is_taken else "moved_on")
    assert (cells_on(client) != before) == is_taken


@pytest.mark.parametrize("shape", [{}, {"rows": 9, "cols": 9, "edge": "wrap"}])
def test_an_empty_selection_has_an_empty_parent(wire, shape):
    found = board_with(wire, {(0, 0)}, **shape).ask("parent", top=5, left=5, rows=2, cols=2)
    assert (found["kind"], found["cells"], found["at"]) == ("found", [], None)


def test_none_and_unknown_are_different_answers(wire):
    client = board_with(wire, {(0, 0)})
    assert client.ask("parent", margin=0)["kind"] == "none"
    client.ask("set", cells=HARD)
    found = client.ask("parent", seconds=0.05)
    assert (found["kind"], found["cells"], found["text"]) == ("unknown", [], "")


@pytest.mark.parametrize("rule", ["B2/S/C3", "B03/S23"])
def test_more_states_and_a_flashing_plane_are_refused(wire, rule):
    assert board_with(wire, {(0, 0)}, rule).ask("parent")["code"] == "unsupported"


def test_a_long_search_holds_up_nobody_and_can_be_cancelled(wire):
    client = board_with(wire, HARD)
    client.send(id=1, cmd="parent", seconds=300, progress=True)
    assert client.receive("progress")["total"] == 300_000
    other = wire()
    assert other.ask("step")["generation"] == 1
    assert other.ask("identify", limit=1)["generation"] == 1
    client.send(id=2, cmd="cancel", request=1)
    assert client.receive("error")["code"] == "cancelled"
