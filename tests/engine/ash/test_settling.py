"""The search's kernels, beside the plane run for a long time."""

import numpy as np
import pytest

from lifed.base.geometry import UNBOUNDED
from lifed.engine.ash.settler import Settler
from lifed.engine.ash.settling import EXPLODED, SETTLED, UNDECIDED
from lifed.engine.boards import empty_board
from lifed.engine.rules.parsing import parse_rule
from lifed.formats.soups import soup_bitmaps
from tests.oracle import GLIDER, R_PENTOMINO, cells_of, moved, picture

GUN = picture("""
    ........................X...........  ......................X.X...........
    ............XX......XX............XX  ...........X...X....XX............XX
    XX........X.....X...XX..............  XX........X...X.XX....X.X...........
    ..........X.....X.......X...........  ...........X...X....................
    ............XX......................""")


def settled(soups, rule="B3/S23"):
    """Each soup's fate and clusters, and what gives a cluster's cells."""
    found = Settler(parse_rule(rule)).settle(soups)
    assert len(found.fates) == len(soups)
    return found.fates.tolist(), np.split(found.clusters, found.ends[:-1]), found.cells_of


def as_soups(*patterns, side=64):
    soups = np.zeros((len(patterns), side, side), np.bool_)
    for soup, cells in zip(soups, patterns, strict=True):
        soup[tuple(zip(*cells, strict=True))] = True
    return soups


def checked_fates(soups, rule="B3/S23"):
    """Each cluster is moved on to a late generation, at which the plane must hold those cells."""
    fates, each_soups_clusters, cells_in = settled(soups, rule)
    for soup, fate, clusters in zip(soups, fates, each_soups_clusters, strict=True):
        empty = empty_board(UNBOUNDED, parse_rule(rule))
        late = empty.with_cells(np.argwhere(soup)).after(20_000)
        expected = set()
        for cluster in clusters:
            periods, rest = divmod(20_000 - int(cluster["generation"]), int(cluster["span"]))
            flight = (periods - 1) * np.array([cluster["down"], cluster["across"]])
            expected |= cells_of(empty.with_cells(cells_in(cluster) + flight).after(rest))
        assert fate != SETTLED or cells_of(late) == expected
    return fates


@pytest.mark.parametrize(("rule", "count"), [("B3/S23", 60), ("B36/S125", 20), ("B2-a/S12", 10)])
def test_the_clusters_are_all_that_the_soup_ever_becomes(rule, count):
    soups = np.random.default_rng(1).random((count, 16, 16)) < 0.5
    assert checked_fates(soups, rule).count(SETTLED) >= count - 1


def test_a_glider_that_the_soup_catches_up_with_has_not_escaped():
    soups = soup_bitmaps(["shared_40355"], "C1")
    assert checked_fates(soups) == [SETTLED]


def test_nor_has_one_that_a_faster_ship_hits_between_two_sweeps():
    """The R-pentomino keeps the population changing, so that no survey foresees it."""
    block, lightweight = picture("XX XX"), picture("X..X. ....X X...X .XXXX")
    ash = moved(R_PENTOMINO, 10, 30) | moved(block, 40, 100) | moved(block, 140, 100)
    ships = moved(GLIDER, 70, 136) | moved(lightweight, 126, 80)
    assert checked_fates(as_soups(ash | ships, side=168)) == [SETTLED]


def test_a_steady_population_is_not_taken_for_ash_while_a_glider_is_on_its_way():
    block = picture("XX XX")
    hit, missed = (GLIDER | moved(block, 200, col) for col in (200, 220))
    fates, clusters, _ = settled(as_soups(hit, missed, side=240))
    assert fates == [SETTLED, SETTLED]
    assert not clusters[0]["down"].any() and sorted(clusters[1]["count"]) == [4, 5]


def test_what_never_settles_is_given_up_and_leaves_nothing_behind():
    fates, clusters, _ = settled(as_soups(GUN, GLIDER))
    assert fates == [UNDECIDED, SETTLED] and [len(each) for each in clusters] == [0, 1]
    assert settled(np.random.default_rng(1).random((1, 16, 16)) < 0.5, "B34/S34")[0] == [EXPLODED]
