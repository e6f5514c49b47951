"""A list to pick from, over the board."""

from prompt_toolkit.data_structures import Point
from prompt_toolkit.filters import Condition
from prompt_toolkit.formatted_text import StyleAndTextTuples
from prompt_toolkit.layout import (
    ConditionalContainer,
    Container,
    HSplit,
    UIContent,
    UIControl,
    Window,
)

from lifeclient.tui.dialogs import Picker
from lifeclient.tui.model import Model
from lifeclient.tui.widgets.heading import heading


class _Choices(UIControl):
    def __init__(self, model: Model) -> None:
        self._model = model

    def create_content(self, width: int, height: int) -> UIContent:
        picker = self._model.dialog
        assert isinstance(picker, Picker)
        matches = picker.matches

        def line(number: int) -> StyleAndTextTuples:
            if not matches:
                return [("class:faint", " ..." if picker.choices is None else " Nothing here")]
            text = self._model.looks.shown(f" {matches[number].text}").ljust(width)
            return [("reverse" if number == picker.index else "", text)]

        return UIContent(line, max(1, len(matches)), Point(0, picker.index), show_cursor=False)


def picker_pane(model: Model) -> Container:
    title = heading(model, lambda: model.dialog.title if isinstance(model.dialog, Picker) else "")
    return ConditionalContainer(
        HSplit([title, Window(_Choices(model))], window_too_small=Window()),
        Condition(lambda: isinstance(model.dialog, Picker)),
    )
