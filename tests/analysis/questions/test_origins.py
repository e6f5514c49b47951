"""Where an object of the ash came from."""

import pytest

from lifed import Pattern
from lifed.base.errors import LifeError
from lifed.formats.soups import soup_named
from tests import oracle

BLOCK = Pattern(oracle.picture("XX XX"))


def named(name):
    return Pattern(map(tuple, soup_named(name).cells.tolist()))


@pytest.mark.parametrize(("name", "extra"), [("shared_0", 0), ("shared_1", 1), ("shared_2", 203)])
def test_the_ingredients_of_each_object_make_it_alone(name, extra):
    soup = named(name)
    end = soup.census().since + extra
    for part in soup.after(end).objects():
        generation, ingredients = soup.origin(part)
        assert ingredients.cells <= oracle.step(set(soup.cells), generation)
        assert part.cells <= oracle.step(set(ingredients.cells), end - generation)
        assert ingredients.canonical() != part.canonical()


def test_a_spaceship_far_away_has_the_same_origin():
    soup = named("shared_2")
    part = next(each for each in soup.after(2000).objects() if each.population == 5)
    assert soup.origin(part.after(10**12 + 1)) == soup.origin(part)
    with pytest.raises(LifeError, match="does not have that part"):
        soup.origin(part.moved(*(2 * -each for each in min(part.cells))))


def test_before_goes_back_in_a_few_steps_to_the_soup():
    soup = named("shared_1")
    end = soup.census().since
    part, generations = soup.after(end).objects()[0], [end]
    while generations[-1]:
        generation, ingredients = soup.origin(part, before=generations[-1])
        assert generation == 0 or generation <= generations[-1] - 4
        assert part.cells <= oracle.step(set(ingredients.cells), end - generation)
        generations.append(generation)
    assert len(generations) < 15
    with pytest.raises(LifeError, match="before generation 0"):
        soup.origin(part, before=0)


def test_what_was_there_from_the_start_is_its_own_origin_even_if_it_ate_a_glider():
    eater = Pattern(oracle.picture("XX.. X.X. ..X. ..XX")).moved(10, 10)
    pattern = eater | Pattern(oracle.GLIDER)
    assert pattern.after(100) == eater
    assert pattern.origin(eater) == (0, eater)


@pytest.mark.parametrize(
    ("part", "options", "reason"),
    [
        (BLOCK.moved(9, 9), {}, "not_found"),
        (Pattern(), {}, "bad_request"),
        (Pattern(oracle.R_PENTOMINO), {}, "bad_request"),
        (BLOCK, {"before": -1}, "bad_request"),
        (BLOCK, {"seconds": 0}, "bad_request"),
        (BLOCK, {"seconds": 1e-9}, "too_big"),
    ],
)
def test_refusals(part, options, reason):
    with pytest.raises(LifeError) as refusal:
        BLOCK.origin(part, **options)
    assert refusal.value.reason == reason


@pytest.mark.parametrize("rule", ["B03/S23", "B2/S34H", "B2/S/C3"])
def test_other_rules_are_refused(rule):
    block = Pattern(BLOCK.cells, rule)
    with pytest.raises(LifeError, match="two states, no B0") as refusal:
        block.origin(block)
    assert refusal.value.code == "unsupported"


def test_an_island_is_cut_into_if_that_avoids_debris():
    soup = named("shared_3")
    end = soup.census().since
    part = next(each for each in soup.after(end).objects() if each.population == 14)
    generation, ingredients = soup.origin(part)
    assert oracle.step(set(ingredients.cells), end - generation + 100) == part.cells
