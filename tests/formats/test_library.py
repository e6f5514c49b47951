"""Each pattern's stated facts, proved by running it."""

import re
from importlib import resources

import pytest

from lifed.engine.rules.built_in import rule_file_text
from lifed.formats.library import Library
from lifed.formats.reading import read_pattern
from lifed.game.state import Defaults
from tests import oracle
from tests.formats.golly_cells import converted, states_of

LIBRARY = Library()


def of_kind(*kinds, is_life=True):
    listings = [listing for listing in LIBRARY.search() if is_life == (listing.rule is None)]
    found = [listing for listing in listings if listing.kind in kinds]
    return pytest.mark.parametrize("listing", found, ids=lambda listing: listing.key)


def cells_of(listing):
    return set(map(tuple, LIBRARY.get(listing.key).cells.tolist()))


@of_kind("still life", "oscillator", "spaceship")
def test_period_and_speed(listing):
    phases = [cells_of(listing)]
    while len(phases) == 1 or oracle.at_origin(phases[-1]) != phases[0]:
        phases.append(oracle.step(phases[-1]))
        assert len(phases) - 1 <= listing.period
    assert len(phases) - 1 == listing.period
    assert (listing.kind == "still life") == (listing.period == 1)
    moved = sorted(abs(min(cell[axis] for cell in phases[-1])) for axis in (0, 1))
    cells, generations, direction = re.match(
        r"(\d*)c/(\d+) (\w+)", listing.speed or "0c/1 at"
    ).groups()
    distance = listing.period * int(cells or 1) / int(generations)
    assert moved == [distance * (direction == "diagonal"), distance]


@of_kind("gun")
def test_a_gun_returns_with_one_more_glider(listing):
    gun = cells_of(listing)
    later = oracle.step(gun, listing.period)
    assert gun < later and len(later - gun) == 5


@of_kind("methuselah")
def test_a_methuselah_settles_at_its_lifespan(listing):
    pattern = LIBRARY.get(listing.key)
    lifespan = int(re.search(r"lifespan: (\d+)", " ".join(pattern.comments))[1])
    board = Defaults(edge="unbounded").board().with_cells(pattern.cells).after(lifespan - 1)

    def measure(later):
        """Repeats once only ash and departing gliders are left."""
        cells, afterwards = (oracle.cells_of(board.after(later + more)) for more in (0, 12))
        return len(cells), len(cells ^ afterwards)

    assert [measure(later) for later in range(1, 7)] == [measure(later) for later in range(7, 13)]
    assert measure(0) != measure(6)


def in_golly(folder, key, generations):
    """The states of a pattern so many generations on, from the corner of their bounds."""
    rule = LIBRARY.get(key).rule
    algorithm = "Larger than Life" if rule.reach > 1 else "Generations"
    if table := rule_file_text(rule):
        algorithm = "RuleLoader"
        (folder / f"{rule.name}.rule").write_text(table)
    text = (resources.files("lifed.patterns") / f"{key}.rle").read_text()
    return states_of(read_pattern(converted(folder, text, algorithm, ".rle", generations)).contents)


@of_kind("oscillator", "spaceship", is_life=False)
def test_period_and_speed_under_another_rule(tmp_path, listing):
    pattern = LIBRARY.get(listing.key)
    start = states_of(pattern.contents)
    phases = [in_golly(tmp_path, listing.key, later + 1) for later in range(listing.period)]
    assert phases.index(start) + 1 == listing.period
    board = Defaults(edge="unbounded", rule=pattern.rule).board().with_contents(pattern.contents)
    bounds = board.after(listing.period).bounds
    speed = re.match(r"(\d*)c/?(\d*) (\w+)", listing.speed or "0c at")
    distance = listing.period * int(speed[1] or 1) / int(speed[2] or 1)
    moved = sorted([abs(bounds.top), abs(bounds.left)])
    assert moved == [distance * (speed[3] == "diagonal"), distance]


def test_one_diode_passes_electrons_and_the_other_stops_them(tmp_path):
    phases = [in_golly(tmp_path, "wireworld-clock", later) for later in range(8)]
    assert [{phase[1, col] for phase in phases} for col in (0, 21)] == [{3}, {1, 2, 3}]


def test_the_ant_builds_its_road(tmp_path):
    counts = [len(in_golly(tmp_path, "langtons-ant", 10_400 + later)) for later in (0, 104)]
    assert counts[1] - counts[0] == 12


def test_the_quadlife_acorn_is_the_acorn_in_four_colours():
    cells, states = LIBRARY.get("quadlife-acorn").contents
    assert (cells.tolist(), set(states)) == (LIBRARY.get("acorn").cells.tolist(), {1, 2, 3, 4})


def test_a_listing_names_a_rule_that_is_not_life():
    assert LIBRARY.search("star wars")[0].facts == ["Star Wars", "oscillator", "period 5"]
    assert LIBRARY.search("glider")[0].rule is None


def test_the_classics_say_who_found_them():
    classics = [listing for listing in LIBRARY.search() if listing.kind and not listing.rule]
    assert len(classics) >= 40
    assert all(listing.discoverer for listing in classics)


def test_search_and_a_folder_of_ones_own(tmp_path):
    (tmp_path / "Block.cells").write_text("!Name: My block\nOOO\nOOO\n")
    library = Library(tmp_path)
    assert [listing.key for listing in library.search("GOSPER gun period")] == ["gosper-glider-gun"]
    assert [listing.name for listing in library.search("block")] == ["My block"]
    assert len(library.get("block").cells) == 6


@pytest.mark.parametrize(
    ("query", "first"),
    [
        ("gosper", ["gosper-glider-gun", "eater-1"]),
        ("LWSS", ["lwss"]),
        ("glider", ["glider", "gosper-glider-gun", "simkin-glider-gun"]),
        ("r pentomino", ["r-pentomino"]),
        ("pattern3", ["pattern3"]),
    ],
)
def test_a_search_ranks_by_name_and_finds_each_pattern_once(query, first):
    found = Library().search(query)
    assert [listing.key for listing in found[: len(first)]] == first
    assert len({listing.name for listing in found}) == len(found)
