"""The character and colours of one glyph, under a rule of more than two states.

A glyph that has room for only one of its states shows the lowest. In most rules that is the one
which moves: an electron's head, or a cell that has not begun to die.
"""

from lifeclient.tui.rendering.glyphs import AREA, CURSOR, FAINT, GHOST, SELECTED, Key, glyph
from lifeclient.tui.rendering.state_styles import StateStyles
from lifeclient.tui.rendering.styles import BLOCKS, BRAILLE, CHARS, HALF, Appearance, Style

# A `Key`, and then the states of the upper and the lower square. Braille has one state, twice.
StateKey = tuple[int, int, int, int]


def state_glyph(
    key: StateKey, style: Style, appearance: Appearance, styles: StateStyles
) -> tuple[str, str]:
    """Its text, which is as wide as the style says, and its colours."""
    upper, lower, upper_state, lower_state = key
    flags = lower if style is BRAILLE else upper | lower
    state = min(upper_state or lower_state, lower_state or upper_state)
    if flags & CURSOR:
        is_lower = style is HALF and not upper & CURSOR
        return _cursor(
            lower_state if is_lower else upper_state, is_lower, style, appearance, styles
        )
    if not appearance.colour:
        return _without_colour(key, state, flags, style, appearance, styles)
    paper = _colour(0, flags & SELECTED, styles)
    if not state:
        text, colours = glyph(_empty(key, style, AREA), style, appearance)
        return text, f"{colours} bg:{paper}"
    if style is CHARS or not appearance.unicode:
        return styles.characters[state] * style.width, f"fg:{styles.colours[state]} bg:{paper}"
    if style is BRAILLE:
        return chr(0x2800 + upper), f"fg:{styles.colours[state]} bg:{paper}"
    above, below = _colour(upper_state, upper, styles), _colour(lower_state, lower, styles)
    if style is BLOCKS:
        return "▒▒" if flags & (GHOST | SELECTED) else "██", f"fg:{above} bg:{paper}"
    if above == below:
        return "█", f"fg:{above} bg:{paper}"
    if upper_state:
        return "▀", f"fg:{above} bg:{below}"
    return "▄", f"fg:{below} bg:{above}"


def _empty(key: StateKey, style: Style, kept: int) -> Key:
    """The two-state key of a glyph with no cells, and with only these of its flags."""
    return 0 if style is BRAILLE else key[0] & kept, key[1] & kept


def _colour(state: int, flags: int, styles: StateStyles) -> str:
    is_tinted = flags & SELECTED and not flags & GHOST
    return (styles.selected_colours if is_tinted else styles.colours)[state]


def _cursor(
    state: int, is_lower: bool, style: Style, appearance: Appearance, styles: StateStyles
) -> tuple[str, str]:
    """Any colour may be a state's, so the cursor is told by its shape."""
    text = {BLOCKS: "[]", HALF: "v" if is_lower else "^"}.get(style, "@" if state else "+")
    if not appearance.colour:
        return text, "bold reverse"
    ink = styles.colours[state] if state else FAINT
    return text, f"bold fg:{styles.colours[0]} bg:{ink}"


def _without_colour(
    key: StateKey, state: int, flags: int, style: Style, appearance: Appearance, styles: StateStyles
) -> tuple[str, str]:
    if not state:
        return glyph(_empty(key, style, AREA | SELECTED), style, appearance)
    return styles.characters[state] * style.width, "underline" if flags & (GHOST | SELECTED) else ""
