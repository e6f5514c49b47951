"""A canvas as lines of text, for a pattern's preview or a tile of the wall."""

from prompt_toolkit.formatted_text import StyleAndTextTuples

from lifeclient.tui.rendering.canvas import Canvas
from lifeclient.tui.rendering.glyphs import glyph
from lifeclient.tui.rendering.state_glyphs import state_glyph
from lifeclient.tui.rendering.state_styles import state_styles
from lifeclient.tui.rendering.styles import Appearance, Style


def lines_of(
    canvas: Canvas, style: Style, appearance: Appearance, palette: tuple[str, ...]
) -> list[StyleAndTextTuples]:
    """Empty squares are blank, where the board has dots."""
    blank = " " * style.width
    styles = state_styles(palette, appearance)
    if not styles:
        return [
            [("", "".join(glyph(key, style, appearance)[0] if any(key) else blank for key in keys))]
            for keys in canvas.keys(style)
        ]
    empty = blank, f"bg:{styles.colours[0]}" if appearance.colour else ""
    lines: list[StyleAndTextTuples] = []
    for keys in canvas.state_keys(style):
        glyphs = (
            state_glyph(key, style, appearance, styles) if any(key) else empty for key in keys
        )
        lines.append([(colours, text) for text, colours in glyphs])
    return lines
