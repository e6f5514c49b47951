"""`origin`, through a real daemon."""

import pytest

from lifed import Pattern
from lifed.base.errors import LifeError
from lifed.classroom.attempts import Lesson
from lifed.protocol import commands
from lifed.protocol.messages import Role
from tests import oracle

BLOCK = oracle.picture("XX XX")
PI = oracle.picture("XXX X.X X.X")
SIDE = 48


def refusal_of(ask, *arguments, **options):
    with pytest.raises(LifeError) as refusal:
        ask(*arguments, **options)
    return refusal.value.reason


@pytest.mark.parametrize(("edge", "corner"), [("unbounded", -5), ("dead", 22), ("wrap", 0)])
def test_it_goes_back_past_a_rewind_and_an_unrelated_edit_to_the_drawing(game, edge, corner):
    size = {} if edge == "unbounded" else {"rows": SIDE, "cols": SIDE}
    game.new(edge=edge, **size)
    game.step(7)
    start = oracle.moved(PI, corner, corner)
    game.set(sorted(start))
    game.step(260)
    game.rewind(back=20)
    ash = oracle.step(start, 240, edge=edge, **size)
    game.set(sorted(oracle.moved(BLOCK, 20, 0 if edge == "dead" else 24)))
    at, before = min(ash), None
    while True:
        found = game.origin(at, before=before)
        assert set(found.cells) <= oracle.step(start, found.when - 7, edge=edge, **size)
        assert at in oracle.step(set(found.cells), 247 - found.when, edge=edge, **size)
        assert oracle.at_origin(Pattern.parse(found.text).cells) == oracle.at_origin(found.cells)
        assert "cells at generation" in found.summary
        before = found.when
        if found.earliest:
            break
    assert (found.when, set(found.cells)) == (7, start)
    assert refusal_of(game.origin, at, before=7) == "before_history"


def test_a_placed_object_says_so_and_is_picked_whole_in_any_phase(game):
    game.new(edge="unbounded")
    game.step(5)
    pulsar = Pattern.named("pulsar")
    game.set(sorted(pulsar.cells))
    for age in (1, 2, 3):
        game.step(1)
        row, col = min(pulsar.after(age).cells)
        found = game.origin((row - 1, col))
        assert found.summary == "the pulsar was drawn or placed at generation 5"
        assert (set(found.cells), found.earliest) == (pulsar.cells, True)


def test_an_object_that_is_doomed_can_be_followed_back_too(game):
    game.new(edge="unbounded")
    game.place("r-pentomino", at=(0, 0))
    game.step(200)
    at = (-9, 17)
    assert at in oracle.step(oracle.R_PENTOMINO, 200) - oracle.step(oracle.R_PENTOMINO, 230)
    found = game.origin(at, before=184)
    assert found.when < 184 and at in oracle.step(set(found.cells), 200 - found.when)


@pytest.mark.parametrize("start", [oracle.GLIDER, oracle.picture("XX X.")])
def test_it_says_whether_the_ingredients_need_the_edge(game, start):
    game.new(rows=20, cols=20)
    game.set(sorted(oracle.moved(start, 8, 8)))
    game.step(60)
    block = game.view().cells
    found = game.origin(min(block))
    fails_on_plane = oracle.step(set(found.cells), 60 - found.when) != block
    assert found.summary.endswith("with help from the edge") == fails_on_plane
    assert fails_on_plane == (start == oracle.GLIDER)


def test_a_glider_is_followed_round_a_torus(game):
    game.new(rows=16, cols=16, edge="wrap")
    game.set(sorted(oracle.GLIDER))
    game.step(188)
    found = game.origin((0, 0))
    assert (found.when, set(found.cells)) == (0, oracle.GLIDER)


def test_the_past_under_another_rule_is_left_alone(game):
    game.set([(5, 5), (5, 6), (6, 5)])
    game.step(9)
    game.rule("B36/S23")
    game.step(9)
    assert "already there at generation 9" in game.origin((5, 5)).summary


def test_refusals(game):
    game.new(rows=SIDE, cols=SIDE, edge="dead")
    game.set(sorted(oracle.moved(oracle.R_PENTOMINO, 20, 20)))
    assert refusal_of(game.origin, (3, 3)) == "not_found"
    assert refusal_of(game.origin, (21, 21)) == "bad_request"
    assert refusal_of(game.origin, (SIDE, 0)) == "out_of_bounds"
    game.new(rows=SIDE, cols=SIDE, edge="klein")
    assert refusal_of(game.origin, (3, 3)) == "unsupported"


def test_a_students_past_is_hidden_from_others():
    class Other:
        role = Role.PLAYER

    assert refusal_of(Lesson(is_students=True).check, commands.Origin, Other) == "needs_host"
