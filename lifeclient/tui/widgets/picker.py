"""A list to pick from, over the board."""

from functools import partial

from prompt_toolkit.data_structures import Point
from prompt_toolkit.filters import Condition
from prompt_toolkit.formatted_text import StyleAndTextTuples, fragment_list_width
from prompt_toolkit.layout import (
    ConditionalContainer,
    Container,
    HSplit,
    ScrollOffsets,
    UIContent,
    UIControl,
    VSplit,
    Window,
)
from prompt_toolkit.mouse_events import MouseEvent, MouseEventType
from prompt_toolkit.utils import get_cwidth

from lifeclient.tui.model.dialogs import Choice, Picker, Picture
from lifeclient.tui.model.model import Model
from lifeclient.tui.widgets.heading import heading
from lifeclient.tui.widgets.preview import picture_window, preview_pane
from lifeclient.tui.widgets.swatch import swatch

_LINES_ABOVE = 8  # the highlight, so that the captions at a list's head can be seen


class _Choices(UIControl):
    """The lines of the open picker."""

    def __init__(self, model: Model) -> None:
        self._model = model

    def create_content(self, width: int, height: int) -> UIContent:
        picker = self._model.dialog
        assert isinstance(picker, Picker)
        matches = picker.matches

        def line(number: int) -> StyleAndTextTuples:
            if not matches:
                return [("class:faint", " ..." if picker.choices is None else " Nothing here")]
            text = self._model.appearance.shown(f" {matches[number].text}")
            sample = swatch(self._model, matches[number].state)
            text += " " * (width - get_cwidth(text) - fragment_list_width(sample))
            highlight = " reverse" if number == picker.index else ""
            return [*sample, (matches[number].style + highlight, text)]

        return UIContent(line, max(1, len(matches)), Point(0, picker.index), show_cursor=False)

    def mouse_handler(self, event: MouseEvent) -> None:
        if isinstance(picker := self._model.dialog, Picker):
            moves = {MouseEventType.SCROLL_UP: -3, MouseEventType.SCROLL_DOWN: 3}
            moves[MouseEventType.MOUSE_DOWN] = event.position.y - picker.index
            picker.move(moves.get(event.event_type, 0))


def _pictures_pane(model: Model) -> Container:
    """The chosen line's two pictures."""

    def chosen() -> Choice:
        return (isinstance(model.dialog, Picker) and model.dialog.chosen) or Choice("")

    def picture(side: int) -> Picture:
        pictures = chosen().pictures
        assert pictures
        return pictures[side]

    sides = [picture_window(model, partial(picture, side)) for side in (0, 1)]
    pane = VSplit(
        sides, height=lambda: model.camera.viewport.height // 2, window_too_small=Window()
    )
    return ConditionalContainer(pane, Condition(lambda: bool(chosen().pictures)))


def picker_pane(model: Model) -> Container:
    title = heading(model, lambda: model.dialog.title if isinstance(model.dialog, Picker) else "")
    wraps = Condition(lambda: isinstance(model.dialog, Picker) and model.dialog.wraps)
    choices = Window(_Choices(model), wrap_lines=wraps, scroll_offsets=ScrollOffsets(_LINES_ABOVE))
    return ConditionalContainer(
        HSplit(
            [
                title,
                VSplit([choices, preview_pane(model)], window_too_small=Window()),
                _pictures_pane(model),
            ],
            window_too_small=Window(),
        ),
        Condition(lambda: isinstance(model.dialog, Picker)),
    )
