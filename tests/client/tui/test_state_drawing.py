import itertools

import pytest

from lifeclient import Frame
from lifeclient.tui.model.camera import Camera
from lifeclient.tui.rendering.canvas import Canvas
from lifeclient.tui.rendering.state_glyphs import state_glyph
from lifeclient.tui.rendering.state_styles import state_styles
from lifeclient.tui.rendering.styles import BLOCKS, BRAILLE, CHARS, HALF, Appearance
from lifeclient.tui.rendering.thumbnails import lines_of
from lifed.base.geometry import Region, Shape

PALETTE = ("#000000", "#ff0000", "#00ff00", "#0000ff")


def drawn(rows, style, live="123456789", **appearance):
    grid = ["".join("X" if char in live else "." for char in row) for row in rows]
    states = ["".join(f"0{char}" for char in row.replace(".", "0")) for row in rows]
    canvas = Canvas(Region(0, 0, len(rows), len(rows[0])), 1)
    canvas.draw_frame(Frame(0, 0, 0, False, 0, 0, 1, grid, states), None)
    return lines_of(canvas, style, Appearance(**appearance), PALETTE)


def test_each_half_of_a_character_has_its_states_colour():
    assert drawn(["1.3", "223"], HALF) == [
        [
            ("fg:#ff0000 bg:#00ff00", "▀"),
            ("fg:#00ff00 bg:#000000", "▄"),
            ("fg:#0000ff bg:#000000", "█"),
        ]
    ]


def test_braille_takes_the_lowest_state_and_live_cells_hide_marks():
    rows = ["3.2.", ".2..", "....", "...2"]
    assert drawn(rows, BRAILLE)[0][0] == ("fg:#00ff00 bg:#000000", "⠑")
    assert drawn(rows, BRAILLE, live="3") == [
        [("fg:#0000ff bg:#000000", "⠁"), ("fg:#00ff00 bg:#000000", "⢁")]
    ]


def test_without_colour_states_are_characters_even_beyond_the_palette():
    assert drawn(["1.39"], CHARS, colour=False) == [[("", char) for char in "1 39"]]


def test_sixteen_colours_keep_close_states_apart():
    reds = ("#000000", *(f"#{255 - state:02x}0000" for state in range(40)))
    colours = state_styles(reds, Appearance(has_16_colours=True)).colours
    assert len(set(colours[:16])) == 16
    assert colours.count(colours[0]) == 1


@pytest.mark.parametrize("style", [BLOCKS, CHARS, HALF, BRAILLE])
def test_every_glyph_is_as_wide_as_its_style(style):
    for unicode, colour in itertools.product([True, False], repeat=2):
        appearance = Appearance(unicode=unicode, colour=colour)
        styles = state_styles(PALETTE, appearance)
        for flags, state in itertools.product(range(128), (0, 2, 255)):
            text, _ = state_glyph((flags, flags, state, state), style, appearance, styles)
            assert len(text) == style.width
            assert unicode or style is BRAILLE or text.isascii()


def test_a_tube_is_framed_across_its_width_and_around_its_cells():
    camera = Camera(Appearance())
    camera.resize(20, 80)
    camera.go_home(Shape(30, 0, "wrap").extent, Region(4, -5000, 3, 3))
    assert camera.viewport.scale == 1
    assert camera.viewport.region.covers(Region(0, -5000, 30, 3))
