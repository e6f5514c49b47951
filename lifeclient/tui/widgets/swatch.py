"""A sample of how one state is drawn."""

from prompt_toolkit.formatted_text import StyleAndTextTuples

from lifeclient.tui.model.model import Model
from lifeclient.tui.rendering.glyphs import ALIVE
from lifeclient.tui.rendering.state_glyphs import state_glyph
from lifeclient.tui.rendering.state_styles import state_styles
from lifeclient.tui.rendering.styles import BLOCKS


def swatch(model: Model, state: int | None) -> StyleAndTextTuples:
    """Nothing under a two-state rule."""
    styles = state_styles(model.status.palette, model.appearance)
    if not (styles and state):
        return []
    if not model.appearance.colour:
        return [("noreverse", f" [{styles.characters[state]}]")]
    text, colours = state_glyph((ALIVE, ALIVE, state, state), BLOCKS, model.appearance, styles)
    return [("noreverse", " "), (f"noreverse {colours}", text)]
