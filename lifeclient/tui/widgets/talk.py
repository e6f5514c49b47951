"""What people have just said; it lies over the foot of the board."""

import time

from prompt_toolkit.application import get_app
from prompt_toolkit.filters import Condition
from prompt_toolkit.formatted_text import StyleAndTextTuples
from prompt_toolkit.layout import ConditionalContainer, Container, FormattedTextControl, Window

from lifeclient.tui.model.dialogs import Prompt
from lifeclient.tui.model.model import Model
from lifeclient.tui.model.talk import Line
from lifeclient.tui.rendering.wrapping import wrapped


def _lines(model: Model) -> list[Line]:
    if isinstance(model.dialog, Prompt) and model.dialog.shows_talk:
        return list(model.talk.lines)
    return model.talk.fresh(time.monotonic())


def _text(model: Model) -> StyleAndTextTuples:
    """Only a line's first row is at the margin, so no words can pass for another line."""
    size = get_app().output.get_size()
    rows = [
        ("class:key" if line.is_host else "", f"\n{'   ' if number else ' '}{row}")
        for line in _lines(model)
        for number, row in enumerate(wrapped(model.appearance.shown(line.text), size.columns - 4))
    ]
    (style, first), *rest = rows[-max(1, size.rows // 2) :] or [("", "")]
    return [(style, first.removeprefix("\n")), *rest]


def talk_pane(model: Model) -> Container:
    return ConditionalContainer(
        Window(FormattedTextControl(lambda: _text(model)), dont_extend_height=True),
        Condition(lambda: bool(_lines(model))),
    )
