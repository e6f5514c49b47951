"""The character and colours of one glyph.

Live cells take the terminal's own foreground, and the other colours are mid-tones, so that all of
it reads on light and dark backgrounds. A dead cell is never drawn as a solid block.
"""

from lifeclient.tui.rendering.styles import BLOCKS, BRAILLE, CHARS, HALF, Appearance, Style

ALIVE, BORN, DIED, GHOST, SELECTED, CURSOR, AREA = (1 << bit for bit in range(7))

# The flags of a glyph's upper and lower square; for braille, its dots and all its flags.
Key = tuple[int, int]

FAINT = "#808080"
_BORN, _DIED, _GHOST = "#00af5f", "#d75f5f", "#0087d7"
_SELECTED, _LIVE_CURSOR, _DEAD_CURSOR = "#8787af", "#d7005f", "#d7af00"
_AREA = "#00afaf"
_OWN = "ansidefault"
_PEOPLE = ("#d75f00", "#008787", "#af5fd7", "#5f8700", "#d75f87", "#5f5fd7")


def colour_of_person(person: int) -> str:
    return _PEOPLE[person % len(_PEOPLE)]


def _colour(flags: int) -> str | None:
    """None for a square that is left empty."""
    if flags & CURSOR:
        return _LIVE_CURSOR if flags & ALIVE else _DEAD_CURSOR
    if flags & GHOST:
        return _GHOST
    if flags & ALIVE:
        return _BORN if flags & BORN else _OWN
    return _SELECTED if flags & SELECTED else None


def glyph(key: Key, style: Style, appearance: Appearance) -> tuple[str, str]:
    """Its text, which is as wide as the style says, and its colours."""
    upper, lower = key
    flags = lower if style is BRAILLE else upper | lower
    if flags & ~DIED == AREA:
        char = _in_area(key, style, appearance).rjust(style.width)
        return char, f"fg:{_AREA}" if appearance.colour else ""
    if flags & ~DIED or style is CHARS:
        char, colours = _marked(key, style, appearance)
        return char * style.width, colours
    ink = _DIED if flags & DIED and style is not BRAILLE else FAINT
    return _dead(style, appearance).rjust(style.width), f"fg:{ink}" if appearance.colour else ""


def _dead(style: Style, appearance: Appearance) -> str:
    """A dot, except in the styles where a dot is a live cell."""
    if style is BRAILLE or (style is HALF and not appearance.unicode):
        return "-"
    return "·" if appearance.unicode else "."


def _in_area(key: Key, style: Style, appearance: Appearance) -> str:
    """A dead cell where a task lets cells be added."""
    if not (appearance.unicode and appearance.colour):
        return "_"
    upper, lower = (bool(flags & AREA) for flags in key)
    return " °,:"[upper + 2 * lower] if style is HALF else "+"


def _marked(key: Key, style: Style, appearance: Appearance) -> tuple[str, str]:
    upper, lower = key
    if style is HALF and appearance.unicode and appearance.colour:
        return _halves(upper, lower)
    flags = lower if style is BRAILLE else upper | lower
    char = _shape(key, style, appearance)
    if not appearance.colour:
        return _without_colour(char, key, flags, style)
    if flags & CURSOR and style is not BRAILLE:
        return (
            char if style is not BLOCKS else " ",
            f"bg:{_colour(upper if upper & CURSOR else lower)}",
        )
    ink = _colour(flags & ~(CURSOR | SELECTED)) or (_DIED if flags & DIED else FAINT)
    paper = _DEAD_CURSOR if flags & CURSOR else _SELECTED if flags & SELECTED else None
    if char == " " and flags & DIED and appearance.unicode and style is not BRAILLE:
        char = "·"
    return char, ("" if ink == _OWN else f"fg:{ink}") + (f" bg:{paper}" if paper else "")


def _shape(key: Key, style: Style, appearance: Appearance) -> str:
    if style is BRAILLE:
        return chr(0x2800 + key[0]) if key[0] else " "
    upper, lower = (bool(flags & (ALIVE | GHOST)) for flags in key)
    if style is HALF:
        return (" ▀▄█" if appearance.unicode else " '.:")[upper + 2 * lower]
    if style is BLOCKS:
        return (" █" if appearance.unicode else " #")[upper]
    return appearance.live if upper else appearance.dead


def _halves(upper: int, lower: int) -> tuple[str, str]:
    above, below = _colour(upper), _colour(lower)
    if above == below:
        char, ink, paper = "█", above, None
    elif not above or below == _OWN:  # the terminal's own foreground cannot be a background
        char, ink, paper = "▄", below, above
    else:
        char, ink, paper = "▀", above, below
    return char, ("" if ink == _OWN else f"fg:{ink}") + (f" bg:{paper}" if paper else "")


def _without_colour(char: str, key: Key, flags: int, style: Style) -> tuple[str, str]:
    if flags & CURSOR:
        pointed = flags if style is BRAILLE else key[0] if key[0] & CURSOR else key[1]
        return "@" if pointed & ALIVE else "+", "bold"
    if flags & GHOST:
        return char if style in (HALF, BRAILLE) else "o", "underline"
    if flags & SELECTED:
        return "~" if not flags & ALIVE else char, "underline"
    return char, ""
