"""The glyphs of a match, in which each team has a shape as well as a colour.

Every square has a *look*: its team's number, or one of those named here. A glyph shows an upper
and a lower look. Where either stands for several cells, it is that of the team with the most.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from functools import lru_cache
from types import MappingProxyType

from lifeclient.tui.model.viewport import Viewport
from lifeclient.tui.rendering.state_styles import state_styles
from lifeclient.tui.rendering.styles import Appearance
from lifed.base.geometry import Cell, Region

# In rising order of what shows, where they share a square. Teams are 1 to 4.
EMPTY, TIED, TEAMMATES, OWN, STAMP, REFUSED, CURSOR, FULL_CURSOR = 0, *range(5, 12)

Glyph = tuple[str, str]  # its colours, and its text

# For a look in the upper half of a character, in the lower half, and in both.
_SOLID = "▀▄█"
_SHAPES = ("   ", _SOLID, "⠛⣤⣿", "°o8", "^vX", "%%%", "╵╷│", "▘▖▌", "▘▖▌", "!!!")
_ASCII_SHAPES = ("   ", '"m#', "'.:", "*o8", "^vX", "%%%", "!i|", "PbB", "PbB", "???")
_COLOURS = MappingProxyType(
    {
        TIED: "#808080",
        TEAMMATES: "#9e9e9e",
        OWN: "#ffffff",
        STAMP: "#87ff87",
        REFUSED: "#ff0000",
        CURSOR: "#ff00ff",
        FULL_CURSOR: "#ffafff",
    }
)
_BOARD, _TERRITORY = "#000000", "#262626"


def team_colour(team: int, palette: tuple[str, ...], appearance: Appearance) -> str:
    styles = state_styles(palette, appearance)
    return styles.colours[team] if styles else _COLOURS[TIED]


def team_mark(team: int, appearance: Appearance) -> str:
    return (_SHAPES if appearance.unicode else _ASCII_SHAPES)[team][2]


@lru_cache(maxsize=4096)
def match_glyph(
    upper: int, lower: int, owner: int, palette: tuple[str, ...], appearance: Appearance
) -> Glyph:
    """One character. `owner` is this person's team within its territory, and elsewhere 0."""

    def ink(look: int) -> str:
        return _COLOURS.get(look) or team_colour(look, palette, appearance)

    def coloured(colour: str, char: str) -> Glyph:
        paper = _TERRITORY if owner else _BOARD
        return f"fg:{colour} bg:{paper}" if appearance.colour else "", char

    look = max(upper, lower)
    has_blocks = appearance.colour and appearance.unicode
    if look == EMPTY:
        dot = "·" if appearance.unicode else "-"
        return coloured(ink(owner), dot if owner else " ")
    if upper and lower and upper != lower:
        if has_blocks:
            return f"fg:{ink(upper)} bg:{ink(lower)}", "▀"
        if look <= TIED:
            look = upper = lower = TIED
    half = 2 if upper == lower else int(lower == look)
    if has_blocks and look > TIED:
        return coloured(ink(look), _SOLID[half])
    if look >= CURSOR:
        return "bold reverse", ("^v+" if look == CURSOR else "AV@")[half]
    colours, char = coloured(
        ink(look), (_SHAPES if appearance.unicode else _ASCII_SHAPES)[look][half]
    )
    return f"{colours} underline" if look == STAMP else colours, char


def _prevailing(looks: list[int]) -> int:
    if len(looks) == 1 or max(looks) > TIED:
        return max(looks)
    (first, most), *others = Counter(looks).most_common(2)
    return TIED if others and others[0][1] == most else first


def match_lines(
    looks: Mapping[Cell, int],
    viewport: Viewport,
    palette: tuple[str, ...],
    appearance: Appearance,
    territory: tuple[int, Region] | None = None,
) -> Iterator[list[Glyph]]:
    """A glyph for each character of each line. The `territory` comes with its team."""
    rows, cols = viewport.glyph
    gathered: defaultdict[Cell, list[int]] = defaultdict(list)
    for (row, col), look in looks.items():
        gathered[2 * row // rows - 2 * viewport.top, col // cols - viewport.left].append(look)
    halves = {place: _prevailing(found) for place, found in gathered.items()}
    team, own = (territory[0], viewport.glyphs_of(territory[1])) if territory else (0, None)
    for line in range(viewport.height):
        glyphs = []
        for column in range(viewport.glyphs_across):
            upper = halves.get((2 * line, column), EMPTY)
            lower = upper if rows == 1 else halves.get((2 * line + 1, column), EMPTY)
            owner = team if own and own.holds((line, column)) else 0
            colours, char = match_glyph(upper, lower, owner, palette, appearance)
            if viewport.style.width == 2:
                glyphs.append((colours, char if upper else " "))
            glyphs.append((colours, char))
        yield glyphs
