"""An answer with its picture, over the board; and the line about the piece in hand."""

from prompt_toolkit.application import get_app
from prompt_toolkit.filters import Condition
from prompt_toolkit.layout import (
    ConditionalContainer,
    Container,
    FormattedTextControl,
    HSplit,
    Window,
)

from lifeclient.tui.model.dialogs import Answer
from lifeclient.tui.model.model import Model
from lifeclient.tui.model.questions import foresight
from lifeclient.tui.rendering.wrapping import wrapped
from lifeclient.tui.widgets.heading import heading
from lifeclient.tui.widgets.preview import picture_window


def _paragraph(model: Model, text: str) -> str:
    rows = wrapped(model.appearance.shown(text), get_app().output.get_size().columns - 2)
    return "\n".join(f" {row}" for row in rows)


def answer_pane(model: Model) -> Container:
    def answer() -> Answer:
        assert isinstance(model.dialog, Answer)
        return model.dialog

    summary = FormattedTextControl(lambda: _paragraph(model, answer().summary))
    parts = [
        heading(model, lambda: answer().title),
        Window(summary, dont_extend_height=True),
        picture_window(model, lambda: answer().picture),
    ]
    return ConditionalContainer(
        HSplit(parts, window_too_small=Window()),
        Condition(lambda: isinstance(model.dialog, Answer)),
    )


def foresight_line(model: Model, at_top: bool) -> Container:
    """It lies over the foot of the board, or over its head while the piece is near the foot."""

    def is_shown() -> bool:
        viewport = model.camera.viewport
        is_low = viewport.place_of(model.focus())[0] > viewport.height * 2 // 3
        return is_low == at_top and bool(foresight(model))

    text = FormattedTextControl(lambda: _paragraph(model, f"Here: {foresight(model)}.  W for more"))
    return ConditionalContainer(
        Window(text, dont_extend_height=True, style="class:key"), Condition(is_shown)
    )
