"""A pane's title."""

from collections.abc import Callable

from prompt_toolkit.layout import FormattedTextControl, Window

from lifeclient.tui.model.model import Model


def heading(model: Model, title: Callable[[], str]) -> Window:
    control = FormattedTextControl(lambda: model.appearance.shown(f" {title()}  (Escape closes)"))
    return Window(control, height=1, style="class:key underline")
