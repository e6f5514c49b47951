"""What stands around a match's board: the teams and their graph, the headline, and the keys."""

from collections.abc import Callable

from prompt_toolkit.application import get_app
from prompt_toolkit.filters import Condition
from prompt_toolkit.formatted_text import StyleAndTextTuples, fragment_list_width
from prompt_toolkit.layout import (
    ConditionalContainer,
    Container,
    FormattedTextControl,
    HSplit,
    Window,
)

from lifeclient.tui.actions.matches.keys import keys_that_matter
from lifeclient.tui.model.model import Model
from lifeclient.tui.rendering import match_text
from lifeclient.tui.rendering.match_glyphs import team_colour, team_mark
from lifeclient.tui.rendering.score_graph import generation_at, score_bars
from lifeclient.tui.rendering.wrapping import clipped, padded
from lifed.protocol.messages import MatchStatus

_PANEL_COLUMNS = 27
_GRAPH_COLUMNS = _PANEL_COLUMNS - 2
_LINES_BELOW = 4  # the headline, two of keys, and the bottom line
_MOST_GRAPH_LINES = 6


def _columns() -> int:
    return get_app().output.get_size().columns


def _has_room_beside(model: Model) -> bool:
    """Whether the board and its edge, at a column a cell, leave room for the panel."""
    return _columns() >= model.board.cols + 2 + _PANEL_COLUMNS


def _ink(model: Model, team: int) -> str:
    return f"noreverse fg:{team_colour(team, model.status.palette, model.appearance)}"


def _mark(model: Model, team: int) -> tuple[str, str]:
    return _ink(model, team), f" {team_mark(team, model.appearance) * 2} "


def _panel(model: Model, status: MatchStatus) -> StyleAndTextTuples:
    shown, own = model.appearance.shown, model.match.team
    lines = get_app().output.get_size().rows - _LINES_BELOW - 2
    height = max(1, min(_MOST_GRAPH_LINES, lines // len(status.teams) - 3))
    fragments: StyleAndTextTuples = [("class:faint", shown(f" {model.hello.game}")), ("", "\n")]
    for team, score in zip(status.teams, match_text.shown_scores(model, status), strict=False):
        name = f"{team.name} (you)" if team is own else team.name
        state = match_text.readiness(team, status)
        players = shown(match_text.players_of(team, status))
        fragments += [
            _mark(model, team.team),
            ("bold", f"{padded(name, _GRAPH_COLUMNS - 10)}{score:7,}\n"),
            ("", f" {padded(players, _GRAPH_COLUMNS - len(state) - 1)} "),
            ("class:solved" if state == "ready" else "class:faint", f"{state}\n"),
        ]
        bars = score_bars(status, team.team, height, _GRAPH_COLUMNS, model.appearance.unicode)
        fragments += [(_ink(model, team.team), f" {row}\n") for row in bars]
        fragments.append(("class:faint", f" {_axis(model, status)}\n"))
    return fragments


def _axis(model: Model, status: MatchStatus) -> str:
    """The line under a graph. In a replay it points at the generation that is shown."""
    axis = ["─" if model.appearance.unicode else "-"] * _GRAPH_COLUMNS
    playback = model.match.playback
    if playback and playback.tried is None:
        starts = [generation_at(status, column, len(axis)) for column in range(len(axis))]
        axis[sum(start <= playback.generation for start in starts) - 1] = "^"
    return "".join(axis)


def _strip(model: Model, status: MatchStatus) -> StyleAndTextTuples:
    """The panel in one line, for a board that leaves no room beside it."""
    share = _columns() // len(status.teams)
    fragments: StyleAndTextTuples = []
    for team, score in zip(status.teams, match_text.shown_scores(model, status), strict=False):
        name = team.name if len(status.teams) == 2 else ""
        parts = (name, f"{score:,}", match_text.readiness(team, status))
        label = clipped(" ".join(filter(None, parts)) + " ", share - 5)
        width = max(1, share - 4 - len(label))
        [bars] = score_bars(status, team.team, 1, width, model.appearance.unicode)
        fragments += [_mark(model, team.team), ("bold", label), (_ink(model, team.team), bars)]
    return fragments


def _headline(model: Model, status: MatchStatus) -> StyleAndTextTuples:
    mark = [_mark(model, model.match.team.team)] if model.match.team else []
    style = "class:error" if match_text.is_urgent(model) else "bold"
    text = model.appearance.shown(f" {match_text.headline(model, status)}")
    return [*mark, (f"{style} reverse", padded(text, _columns() - fragment_list_width([*mark])))]


def _keys(model: Model, status: MatchStatus) -> StyleAndTextTuples:
    """Those that there is no room for are left to the help, whose key comes last."""
    lines_left = 2 if _has_room_beside(model) else 1
    help_key = "?", "Help"
    fragments: StyleAndTextTuples = []
    used = 0
    keys = keys_that_matter(model, status)
    for key, label in keys if model.is_previewing else [*keys, help_key]:
        length = len(key) + len(label) + 3
        if lines_left > 1 and used + length > _columns():
            fragments.append(("", "\n"))
            lines_left, used = lines_left - 1, 0
        is_spare = lines_left == 1 and (key, label) != help_key
        if is_spare and used + length + len(" ? Help") > _columns():
            continue
        fragments += [("class:key", f" {key}"), ("", f" {label} ")]
        used += length
    return fragments


def _control(
    model: Model, text: Callable[[Model, MatchStatus], StyleAndTextTuples]
) -> FormattedTextControl:
    return FormattedTextControl(lambda: text(model, model.shown_match) if model.shown_match else [])


def match_panel(model: Model) -> Container:
    return ConditionalContainer(
        Window(_control(model, _panel), width=_PANEL_COLUMNS),
        Condition(lambda: bool(model.shown_match) and _has_room_beside(model)),
    )


def match_bars(model: Model) -> Container:
    """They take the place of the status bar and the menu."""
    strip = ConditionalContainer(
        Window(_control(model, _strip), height=1), Condition(lambda: not _has_room_beside(model))
    )
    headline = Window(_control(model, _headline), height=1)
    keys = Window(_control(model, _keys), height=lambda: 2 if _has_room_beside(model) else 1)
    return ConditionalContainer(
        HSplit([strip, headline, keys], window_too_small=Window()),
        Condition(lambda: bool(model.shown_match)),
    )
