"""The menu, on as many lines as the terminal's width asks for."""

from prompt_toolkit.application import get_app
from prompt_toolkit.formatted_text import StyleAndTextTuples
from prompt_toolkit.layout import FormattedTextControl, Window

from lifeclient.tui.menu import MENU
from lifeclient.tui.model import Model
from lifeclient.tui.past import PAST
from lifed.protocol.text import plain

_LONGEST_NAME = 22  # three of them fit 80 columns


def menu_text(model: Model, width: int) -> StyleAndTextTuples:
    fragments: StyleAndTextTuples = []
    used = 0
    for action in (*MENU, *PAST[:1]):
        key = action.keys[0]
        label = action.label or plain(model.pattern_names.get(key, f"pattern{key}"))[:_LONGEST_NAME]
        length = len(key) + len(label) + 3
        # The patterns start a line of their own, unless everything fits on one.
        if used and (used + length - 1 > width or (key == "1" and width < 2 * used)):
            fragments.append(("", "\n"))
            used = 0
        fragments += [("class:key", f" {key.upper()}"), ("", f" {label} ")]
        used += length
    return fragments


def menu_bar(model: Model) -> Window:
    control = FormattedTextControl(lambda: menu_text(model, get_app().output.get_size().columns))
    return Window(control, dont_extend_height=True)
