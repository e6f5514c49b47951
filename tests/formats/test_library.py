"""Each pattern's stated facts, proved by running it."""

import re

import pytest

from lifed.formats.library import Library
from lifed.game.state import Defaults
from tests import oracle

LIBRARY = Library()


def of_kind(*kinds):
    found = [listing for listing in LIBRARY.search() if listing.kind in kinds]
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


def test_the_classics_say_who_found_them():
    classics = [listing for listing in LIBRARY.search() if listing.kind]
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
