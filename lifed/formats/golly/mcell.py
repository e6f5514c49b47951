"""MCell's files: lines with tags, of which those tagged `#L` hold runs.

`#CCOLORS`, `#PALETTE`, `#SPEED` and the like say how to show a pattern, and are passed over.
"""

import re
from types import MappingProxyType

import numpy as np

from lifed.base.errors import LifeError
from lifed.base.geometry import Shape
from lifed.base.text import quoted
from lifed.engine.cells import Cells, as_cells, bounds_of
from lifed.engine.rules.parsing import LIFE
from lifed.engine.rules.rule import MAX_STATES, Rule
from lifed.formats.credits import comments_from
from lifed.formats.golly import runs
from lifed.formats.golly.placing import enlarged, golly_corner
from lifed.formats.pattern import Pattern, bad_line
from lifed.formats.rule_finder import RuleFinder

_TAGGED = re.compile(r"\s*+#([A-Za-z]*+)(.*)")
_SETTINGS = ("GAME", "GOLLY", "RULE", "BOARD", "WRAP")
_GAMES_WITH_RULE_STRINGS = ("life", "generations", "larger than life")
# Two of MCell's own tables are rules that have names.
_LIFE_TABLE = "1,0,0,0,0,0,1,0,0,0,0,0,0,0,0,1,1"
_HISTORY_TABLE = "1,0,1,0,0,0,1,0,0,0,0,0,0,2,2,1,1,2,2,2,2,2,0,2,2,2,1,2,2,2,2,2"
# A longer form of the second has marks, and numbers them otherwise than LifeHistory does.
_HISTORY_MARKS = MappingProxyType({3: 5, 5: 3, 8: 4})

_Settings = dict[str, tuple[int, str]]  # for each tag, the number and the text of its first line


def read(lines: list[str], rules: RuleFinder) -> Pattern:
    settings: _Settings = {}
    comments, data = [], [""] * len(lines)
    start = next((at for at, line in enumerate(lines[:5]) if line.lstrip().startswith("#")), 0)
    for place, line in enumerate(lines[start:], start + 1):
        tagged = _TAGGED.match(line)
        if not tagged:
            if line.strip():
                raise bad_line(place, f"{quoted(line)} has no tag, such as #L or #D")
            continue
        tag, text = tagged[1].upper(), tagged[2].strip()
        if tag == "L":
            data[place - 1] = text
        elif tag == "D":
            comments.append(text)
        elif tag in _SETTINGS:
            settings.setdefault(tag, (place, text))
        elif re.fullmatch("L[A-X]*", tag):
            raise bad_line(place, "a space must follow #L")
    rule, grid = _rule(settings, rules)
    board = _board(settings) or grid
    shape, warnings = enlarged(board, rule)
    cells, states = runs.decode_states("\n".join(data), 1, rule, _alphabet(settings))
    return Pattern(
        cells + _centring(cells, board) + golly_corner(board) - golly_corner(shape),
        states=states,
        comments=comments_from(comments),
        rule=rule,
        shape=shape,
        warnings=warnings,
    )


def _rule(settings: _Settings, rules: RuleFinder) -> tuple[Rule, Shape | None]:
    if "GOLLY" in settings:
        return rules.on_line(*settings["GOLLY"])
    game_place, game = settings.get("GAME", (0, "Life"))
    place, text = settings.get("RULE", (game_place, ""))
    if text.startswith(_HISTORY_TABLE):
        return rules.on_line(place, "LifeHistory")
    if text.startswith(_LIFE_TABLE) or (not text and game.lower() == "life"):
        return LIFE, None
    if game.lower() in _GAMES_WITH_RULE_STRINGS or re.fullmatch(r"[A-Za-z][\w-]*", text):
        return rules.on_line(place, text)
    raise LifeError(
        "unsupported",
        f"line {place}: lifed does not read the rules of MCell's game {quoted(game)}. "
        "Name a rule that does the same in a line such as #GOLLY WireWorld",
    )


def _alphabet(settings: _Settings) -> runs.Alphabet:
    _, table = settings.get("RULE", (0, ""))
    if "GOLLY" in settings or not table.startswith(f"{_HISTORY_TABLE},"):
        return runs.MCELL
    marks = [_HISTORY_MARKS.get(state, state) for state in range(MAX_STATES)]
    return runs.MCELL._replace(renumbering=np.array(marks, np.uint8))


def _board(settings: _Settings) -> Shape | None:
    if "BOARD" not in settings:
        return None
    place, text = settings["BOARD"]
    size = re.fullmatch(r"([0-9]{1,10})\s*[xX]\s*([0-9]{1,10})", text)
    if not size:
        raise bad_line(place, f"{quoted(text)} is not a size like 80x40")
    place, wrap = settings.get("WRAP", (0, "0"))
    if wrap not in ("0", "1"):
        raise bad_line(place, f"#WRAP is 0 or 1, not {quoted(wrap)}")
    rows, cols = int(size[2]), int(size[1])
    return Shape(rows, cols, "wrap" if wrap == "1" else "dead") if rows or cols else None


def _centring(cells: Cells, board: Shape | None) -> Cells:
    """How far the cells move from the board's corner. An odd spare cell goes before them."""
    bounds = bounds_of(cells)
    if not board or not bounds:
        return as_cells([0, 0])
    spare = as_cells([board.rows - bounds.rows, board.cols - bounds.cols])
    return np.maximum(spare + 1, 0) // 2
