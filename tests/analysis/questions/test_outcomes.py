"""What if? Checked against the oracle, and against what is known of gliders and eaters."""

from itertools import product

import pytest

from lifed import LifeError, Pattern
from lifed.analysis.questions import outcomes
from lifed.analysis.questions.tracks import Tracker
from lifed.engine.cells import as_cells
from lifed.engine.hashlife.plane import Plane
from lifed.engine.rules.parsing import LIFE
from tests import oracle

GLIDER = Pattern(oracle.GLIDER)
EATER = Pattern(oracle.picture("XX.. X.X. ..X. ..XX"))


def images(cells):
    for _ in range(4):
        cells = {(col, -row) for row, col in cells}
        yield oracle.at_origin(cells)
        yield oracle.at_origin({(row, -col) for row, col in cells})


def collision_of(one, other):
    """The two at the last generation before they affect each other, however they are turned."""
    for _ in range(200):
        later = oracle.step(one), oracle.step(other)
        if oracle.step(one | other) != later[0] | later[1]:
            return min(tuple(sorted(image)) for image in images(one | other))
        one, other = later
    raise AssertionError("they never meet")


def test_two_gliders_collide_in_71_ways():
    forms = {
        frozenset(image)
        for phase in range(4)
        for image in images(oracle.step(oracle.GLIDER, phase))
    }
    places = [*product(range(8, 24), repeat=2), *product(range(-10, 12), range(18, 23))]
    others = [oracle.moved(form, *place) for form in forms for place in places]
    tracker, collisions = Tracker(LIFE), set()
    for other in others:
        starts = [as_cells(list(each)) for each in (oracle.GLIDER, other, oracle.GLIDER | other)]
        first, second, both = tracker.quickly(starts, Plane.empty(LIFE))
        if both.tracks != first.tracks | second.tracks:
            collisions.add(collision_of(oracle.GLIDER, other))
    assert len(collisions) == 71


def test_eater_1_is_found_as_a_catalyst_for_a_glider():
    [outcome] = [
        each for each in GLIDER.outcomes(EATER.moved(9, 9), survives=True) if len(each.census) == 1
    ]
    assert outcome.summary == "eater 1 survives, the glider is gone"
    start, since = oracle.GLIDER | outcome.piece.cells, outcome.census.since
    assert oracle.step(start, since) == outcome.piece.cells != oracle.step(start, since - 1)


@pytest.mark.parametrize(
    ("picture", "rule"), [("XX XX", "B3/S23"), ("XXX", "B3/S23"), ("XX XX", "B36/S23")]
)
def test_each_census_of_each_try_is_listed_once(picture, rule):
    glider, piece = GLIDER.with_rule(rule), Pattern(oracle.picture(picture), rule)
    expected = {
        frozenset((glider | Pattern(oracle.moved(form, *place), rule)).census().items())
        for form in set(map(frozenset, images(piece.cells)))
        for place in product(range(4, 9), range(5, 10))
    }
    found = glider.outcomes(piece.moved(6, 7), reach=2)
    assert sorted(map(sorted, expected)) == sorted(sorted(each.census.items()) for each in found)
    for each in found:
        census = (glider | each.piece).census()
        assert (census, census.since) == (each.census, each.census.since)


def test_the_simplest_come_first_and_a_miss_last():
    *collisions, miss = GLIDER.outcomes(GLIDER.moved(14, 14), reach=8)
    sizes = [sum(each.census.values()) for each in collisions]
    assert sizes == sorted(sizes)
    assert collisions[0].summary == "2 gliders are gone"
    assert (miss.reacts, miss.survives, miss.census) == (False, False, {"xq4_153": 2})


@pytest.mark.parametrize("name", ["pond", " Pond", "xs8_6996"])
def test_they_can_be_narrowed_to_what_makes_an_object(name):
    found = GLIDER.outcomes(GLIDER.moved(14, 14), reach=8, makes=name)
    assert found[0].summary == "2 gliders become a pond"
    assert all("xs8_6996" in each.census for each in found)


@pytest.mark.parametrize("name", ["eater1", "Eater-1", "LWSS"])
def test_an_object_may_be_named_as_the_library_has_it(name):
    assert Pattern(oracle.picture("XX XX")).outcomes(EATER.moved(20, 20), 0, makes=name) == []


def test_a_pattern_has_all_its_outcomes_though_the_command_lists_fewer(monkeypatch):
    everything = GLIDER.outcomes(EATER.moved(7, 7), reach=1)
    monkeypatch.setattr(outcomes, "MOST_OUTCOMES", 1)
    assert len(GLIDER.outcomes(EATER.moved(7, 7), reach=1)) == len(everything) > 1


def test_an_oscillator_survives_only_in_its_own_phase_and_place():
    pentadecathlon = Pattern.named("pentadecathlon").moved(12, 8)
    found = GLIDER.outcomes(pentadecathlon, survives=True)
    assert found
    for each in found:
        age = -(-each.census.since // 15) * 15
        assert each.piece.cells <= oracle.step(oracle.GLIDER | each.piece.cells, age)


def test_an_eater_survives_a_guns_stream():
    gun = Pattern.named("gosper-glider-gun")
    [outcome] = gun.outcomes(EATER.moved(19, 32), reach=0, survives=True)[:1]
    assert outcome.summary == "eater 1 survives, the rest settles into an oscillator of period 30"
    later = oracle.step(gun.cells | outcome.piece.cells, 150)
    assert oracle.step(later, 30) == later >= outcome.piece.cells


def test_a_piece_that_is_no_object_is_not_left_out_of_the_words():
    found = GLIDER.outcomes(Pattern(oracle.R_PENTOMINO).moved(5, 5), reach=0)
    assert all(each.summary.startswith("it all ") for each in found if each.reacts)
    assert any(each.reacts for each in found)


def test_a_board_too_wide_for_the_engine_gives_the_same_answers():
    far = Pattern(oracle.moved(oracle.picture("XX XX"), -500, 3))
    near, wide = (each.outcomes(EATER.moved(7, 7), reach=1) for each in (GLIDER, GLIDER | far))
    assert [(each.piece, each.summary) for each in near] == [
        (each.piece, each.summary) for each in wide
    ]


@pytest.mark.parametrize(
    ("ask", "reason", "words"),
    [
        (lambda: GLIDER.outcomes(Pattern()), "bad_request", "no live cells"),
        (lambda: Pattern([(0, 0)]).outcomes(Pattern([(0, 0)]), 0), "bad_request", "no place"),
        (lambda: GLIDER.outcomes(EATER, reach=17), "bad_request", "0 to 16"),
        (lambda: GLIDER.outcomes(EATER, makes="blok"), "not_found", "blok"),
        (lambda: GLIDER.outcomes(Pattern([(0, 0), (0, 128)])), "too_big", "128 rows"),
        (lambda: Pattern(oracle.soup(101, 100, 0, 1)).outcomes(EATER), "too_big", "10,000"),
        (
            lambda: Pattern([(0, 0)], "/2/3").outcomes(Pattern([(5, 5)], "/2/3")),
            "unsupported",
            "two-state",
        ),
    ],
)
def test_refusals(ask, reason, words):
    with pytest.raises(LifeError, match=words) as refusal:
        ask()
    assert refusal.value.reason == reason
