import pytest

from lifeclient import LifeError
from tests.oracle import U_SHAPE, at_origin, moved, picture

HOOK = "0 0\n0 1\n0 2\n1 0\n"  # XXX over X..


def board(game):
    return picture(game.view().grid)


def test_a_random_place_is_anywhere_that_all_of_it_fits(game):
    game.new(rows=7, cols=9)
    places = set()
    for _ in range(100):
        at = game.place("u", replace=True).at
        assert board(game) == moved(U_SHAPE, *at)
        places.add(at)
    assert places == {(row, col) for row in range(2) for col in range(3)}


@pytest.mark.parametrize(
    ("flip", "rotate", "expected"),
    [
        (None, 90, "XX .X .X"),
        (None, 180, "..X XXX"),
        (None, 270, "X. X. XX"),
        ("horizontal", 0, "XXX ..X"),
        ("vertical", 0, "X.. XXX"),
        ("horizontal", 90, ".X .X XX"),
    ],
)
def test_flip_comes_before_rotate(game, flip, rotate, expected):
    game.place(text=HOOK, at=(2, 3), flip=flip, rotate=rotate)
    assert board(game) == moved(picture(expected), 2, 3)


def test_a_pattern_that_does_not_fit_replaces_nothing(game):
    game.new(rows=5, cols=80)
    game.set([(0, 0)])
    with pytest.raises(LifeError, match="needs 6 rows by 7 columns"):
        game.place("u", replace=True)
    assert board(game) == {(0, 0)}


def test_soup_overwrites_only_its_region_and_follows_its_seed(game):
    game.random(density=1)
    game.random(density=0, top=1, left=60, rows=2, cols=10)
    assert game.status().population == 40 * 80 - 20
    assert game.view(top=1, left=59, rows=1, cols=12).grid == ["X..........X"]
    assert 800 < game.random(0.3, seed=7).population < 1120
    soup = board(game)
    game.random(0.3, seed=7)
    assert board(game) == soup


def test_inspect_changes_nothing(game):
    found = game.inspect("u")
    assert (found.name, found.rows, found.cols, found.population) == ("U", 6, 7, 0)
    assert at_origin(set(found.cells)) == U_SHAPE


def test_a_lab_export_loads_back(game):
    game.new(rows=3, cols=4)
    game.set([(1, 2)])
    text = game.export("lab").text
    assert text == "0\n....\n..X.\n....\n"
    game.new()
    game.load(text=text)
    assert game.view().grid == ["....", "..X.", "...."]
