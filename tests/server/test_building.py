"""Advancing, pasting and transforming cells, through a real daemon."""

import hashlib

import pytest

from lifeclient import LifeError
from tests import oracle
from tests.server.test_revert import cells_in

R_PENTOMINO = oracle.picture(".XX XX. .X.")
ELL = oracle.picture("X.. X.. X.. XXX")


def text_of(cells):
    return "".join(f"{row} {col}\n" for row, col in cells)


def states_in(game):
    rows = game.view(top=0, left=0, rows=1, cols=4, states=True).states
    return list(bytes.fromhex(rows[0]))


def turned(cells, rows, cols, flip, rotate):
    """Within a frame of so many rows and columns, whose top left stays at the origin."""
    if flip == "horizontal":
        cells = {(row, cols - 1 - col) for row, col in cells}
    if flip == "vertical":
        cells = {(rows - 1 - row, col) for row, col in cells}
    for _ in range(rotate // 90):
        cells, rows, cols = {(col, rows - 1 - row) for row, col in cells}, cols, rows
    return cells


def test_an_advanced_piece_lands_where_it_would_have_gone_and_the_rest_stands_still(game):
    blinker = {(30, 30), (30, 31), (30, 32)}
    game.set(sorted(blinker))
    placed = game.place(text=text_of(oracle.GLIDER), at=(5, 5), advance=5)
    assert (placed.generation, placed.at) == (0, (5, 5))
    assert cells_in(game) == blinker | oracle.moved(oracle.step(oracle.GLIDER, 5), 5, 5)


@pytest.mark.parametrize("flip", [None, "horizontal", "vertical"])
def test_a_preview_tells_exactly_where_place_puts_an_advanced_piece(game, flip):
    text = text_of(oracle.moved(ELL, 7, -3))
    preview = game.inspect(text=text, advance=9)
    later = oracle.moved(set(preview.cells), *preview.offset)
    assert (later, preview.frame) == (oracle.step(ELL, 9), (4, 3))
    for rotate in (0, 90, 180, 270):
        game.place(text=text, at=(15, 15), advance=9, flip=flip, rotate=rotate, replace=True)
        assert cells_in(game) == oracle.moved(turned(later, 4, 3, flip, rotate), 15, 15)


def test_a_piece_that_is_placed_at_random_fits_however_far_it_has_flown(game):
    assert game.place("glider", advance=4000).population == 5


def test_a_piece_that_dies_out_is_warned_of(game):
    assert game.place("diehard", advance=130).warnings == (
        "nothing is left of it after 130 generations",
    )
    assert game.inspect("diehard", advance=130).cells == []
    assert game.inspect("glider", advance=10**6).offset == (250_000, 250_000)
    with pytest.raises(LifeError, match="1000000"):
        game.inspect("glider", advance=10**6 + 1)


@pytest.mark.parametrize("edge", ["dead", "unbounded"])
def test_paste_modes(game, edge):
    game.new(edge=edge)
    below, piece = oracle.soup(12, 12, seed=1), oracle.moved(ELL, 3, 4)
    outside = {(row, col) for row, col in below if not (3 <= row < 7 and 4 <= col < 7)}
    game.set(sorted(below))
    for mode, expected in {
        "or": below | piece,
        "xor": below ^ piece,
        "copy": outside | piece,
    }.items():
        game.place(text=text_of(ELL) * 2, at=(3, 4), mode=mode)
        assert cells_in(game) == expected
        game.undo()
        game.redo()
        assert cells_in(game) == expected
        game.undo()


def test_paste_modes_with_states(game):
    game.new(rule="LifeHistory")
    game.place(text="x = 4, y = 1, rule = LifeHistory\nBBCD!", at=(0, 0))
    for mode, expected in {"or": [2, 1, 1, 4], "xor": [0, 1, 0, 4]}.items():
        game.place(text="x = 3, y = 1, rule = LifeHistory\nBAA!", at=(0, 0), mode=mode)
        assert states_in(game) == expected
        game.undo()
    game.place(text="x = 3, y = 1, rule = LifeHistory\nE.B!", at=(0, 0), mode="copy")
    assert states_in(game) == [5, 0, 2, 4]
    game.transform(top=0, left=0, rows=1, cols=4, flip="horizontal")
    assert states_in(game) == [4, 2, 0, 5]


@pytest.mark.parametrize(("rows", "cols"), [(4, 3), (3, 4), (5, 5), (2, 7), (6, 2)])
def test_four_quarter_turns_come_back_and_so_does_a_turn_each_way(game, rows, cols):
    cells = oracle.soup(rows, cols, seed=2, density=0.6)
    game.set(sorted(oracle.moved(cells, 10, 10)))
    start = region = {"top": 10, "left": 10, "rows": rows, "cols": cols}
    angle = 0
    for rotate in (90, 90, 90, 90, 90, 270, 180, 270, 270):
        now = game.transform(**region, rotate=rotate).region
        region = {side: getattr(now, side) for side in start}
        angle = (angle + rotate) % 360
        expected = turned(cells, rows, cols, None, angle)
        assert cells_in(game) == oracle.moved(expected, now.top, now.left)
        assert abs(2 * now.top + now.rows - (20 + rows)) <= 1
        assert abs(2 * now.left + now.cols - (20 + cols)) <= 1
        assert angle % 180 or region == start


def test_a_region_is_advanced_alone_and_moved_as_one_edit(game):
    neighbour = {(10, 13), (11, 13)}
    before = oracle.moved(R_PENTOMINO, 10, 10) | neighbour
    game.set(sorted(before))
    region = game.transform(top=10, left=10, rows=3, cols=3, advance=7, move=(8, 1)).region
    expected = oracle.moved(oracle.step(R_PENTOMINO, 7), 18, 11)
    assert cells_in(game) == expected | neighbour
    assert all(map(region.holds, expected))
    assert game.history().entries[-1].summary == "advanced and moved a region"
    game.undo()
    assert cells_in(game) == before


def test_a_transform_refuses_to_lose_cells_but_its_empty_part_may_overhang(game):
    game.set([(1, 1)])
    region = {"top": 0, "left": 0, "rows": 3, "cols": 3}
    for fields, cause in [({"move": (-2, 0)}, "row -1 is off the board"), ({}, "at least one")]:
        with pytest.raises(LifeError, match=cause):
            game.transform(**region, **fields)
    assert cells_in(game) == {(1, 1)}
    assert game.transform(**region, move=(-1, 0), mode="copy").region.top == -1
    assert cells_in(game) == {(0, 1)}


def test_a_revert_makes_later_transforms_and_toggles_again_on_what_is_left(game):
    game.set([(1, 1), (20, 20)])
    game.set([(2, 2)])
    game.transform(top=0, left=0, rows=4, cols=4, move=(5, 0))
    game.place(text="0 0", at=(20, 20), mode="xor")
    assert cells_in(game) == {(6, 1), (7, 2)}
    game.revert(entry=1)
    assert cells_in(game) == {(7, 2), (20, 20)}
    game.revert(entry=3)
    assert cells_in(game) == {(2, 2), (20, 20)}


def test_a_revert_that_would_push_cells_off_the_board_is_refused(game):
    game.set([(0, 0), (2, 2)])
    game.set([(0, 0)], alive=False)
    game.transform(top=0, left=0, rows=3, cols=3, move=(-1, 0))
    with pytest.raises(LifeError, match=r"entry 3 .* would then take cells off the board"):
        game.revert(entry=2)


@pytest.mark.parametrize(
    ("name", "ending"), [("place", "stop"), ("transform", "cancel"), ("inspect", "cancel")]
)
def test_a_long_advance_can_be_ended_and_changes_nothing(game, wire, name, ending):
    game.rule("B34/S34")
    game.random(top=0, left=0, rows=30, cols=30, seed=1)
    before, sender = cells_in(game), wire()
    fields = {} if name == "transform" else {"text": text_of(before)}
    sender.send(id="long", cmd=name, advance=10**6, progress=True, **fields)
    sender.receive("progress")
    sender.send(id="end", cmd=ending, **({"request": "long"} if ending == "cancel" else {}))
    assert sender.receive("error")["code"] == "cancelled"
    assert cells_in(game) == before


def test_a_census_of_a_region_counts_from_the_games_generation(game):
    game.step(10)
    game.set(sorted(oracle.moved(R_PENTOMINO, 5, 5) | {(30, 30), (30, 31), (30, 32)}))
    found = game.census(top=0, left=0, rows=10, cols=10)
    assert (found.kind, found.since, found.generation) == ("settled", 1113, 10)
    counts = {line.name.lower(): line.count for line in found.objects}
    assert counts == {
        "block": 8,
        "glider": 6,
        "beehive": 4,
        "blinker": 4,
        "boat": 1,
        "loaf": 1,
        "ship": 1,
    }


def test_a_soup_is_placed_by_its_name(game):
    bits = "".join(f"{byte:08b}" for byte in hashlib.sha256(b"k_1").digest())
    game.place("soup:k_1", at=(0, 0), replace=True)
    expected = {divmod(place, 16) for place, bit in enumerate(bits) if bit == "1"}
    assert cells_in(game) == oracle.at_origin(expected)
    assert game.about().name == "k_1"
