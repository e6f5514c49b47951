"""The interface's state, without a terminal."""

from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from lifeclient.tui.model.camera import Camera
from lifeclient.tui.model.dialogs import Choice, Picker
from lifeclient.tui.model.drawing import Ghost, line_between
from lifeclient.tui.model.meter import RateMeter
from lifeclient.tui.rendering.styles import Appearance
from lifed.base.geometry import PLANE, Region
from lifed.protocol import commands
from lifed.protocol.messages import Frame
from tests.oracle import picture

CELLS = st.tuples(st.integers(-99, 99), st.integers(-99, 99))


def camera_on(board, height=20, width=80, bounds=None):
    camera = Camera(Appearance())
    camera.go_home(board, bounds)
    camera.resize(height, width)
    return camera


@pytest.mark.parametrize(
    ("height", "width", "style"),
    [
        (40, 160, "blocks"),
        (40, 159, "chars"),
        (39, 80, "half"),
        (19, 80, "braille"),
        (9, 80, "half"),
    ],
)
def test_auto_takes_the_largest_style_that_shows_the_whole_board(height, width, style):
    assert camera_on(Region(0, 0, 40, 80), height, width).viewport.style.name == style


def test_resizing_keeps_a_view_that_was_moved():
    camera = camera_on(Region(0, 0, 999, 999))
    camera.pan(10, 10)
    camera.resize(21, 81)
    assert (camera.viewport.region.top, camera.viewport.region.left) == (20, 10)


@given(st.integers(0, 19), st.integers(0, 39), st.lists(st.sampled_from([1, 1, -1]), max_size=30))
def test_zooming_keeps_the_cell_under_the_cursor(line, half_column, moves):
    camera = camera_on(PLANE)
    cell = camera.viewport.cell_at(line, 2 * half_column)
    for outwards in moves:
        camera.zoom(outwards, cell)
        assert camera.viewport.place_of(cell) == (line, 2 * half_column)


@given(CELLS, st.integers(1, 2**50), st.integers(1, 2**50))
def test_fit_shows_everything(corner, rows, cols):
    camera = camera_on(PLANE)
    camera.fit(Region(*corner, rows, cols))
    assert camera.viewport.region.covers(Region(*corner, rows, cols))


@given(CELLS, CELLS)
def test_a_line_is_unbroken(start, end):
    line = line_between(start, end)
    assert (line[0], line[-1]) == (start, end)
    assert all(abs(one[0] - two[0]) <= 1 >= abs(one[1] - two[1]) for one, two in pairwise(line))


@pytest.mark.parametrize("turns", ["r", "f", "rf", "fr", "rrf", "rfr", "frrrf"])
def test_a_ghost_lands_as_it_looks(game, turns):
    ghost = Ghost(commands.Place(text="0 0 0 1 0 2 1 0"), [(0, 0), (0, 1), (0, 2), (1, 0)], 2, 3)
    for turn in turns:
        ghost = ghost.rotated() if turn == "r" else ghost.flipped()
    game.place(
        text=ghost.source.text, at=(0, 0), flip=ghost.source.flip, rotate=ghost.source.rotate
    )
    assert picture(game.view().grid) == set(ghost.cells)


def test_the_meter_tells_the_rate_reached():
    meter = RateMeter()
    for tick in range(4):
        meter.add(Frame(tick, 7 * tick, tick**2, True, 0, 0, 1, []), now=tick / 2)
    assert (meter.rate, meter.sparkline("0123456789")) == (14, "0149")


@pytest.mark.parametrize(
    ("typed", "taken"),
    [("B3/S2", "Use 'B3/S2'"), ("b3/s23", "B3/S23 Life"), ("lif", "B3/S23 Life")],
)
def test_a_picker_takes_what_was_typed_over_a_longer_match(typed, taken):
    picker = Picker("Rule", [Choice("B3/S23 Life", print)], otherwise=print, completes_words=True)
    picker.search(typed)
    assert picker.chosen.text == taken
