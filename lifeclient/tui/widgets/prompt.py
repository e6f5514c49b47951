"""The bottom line: a question being asked, the latest message, or what is under the cursor."""

import textwrap

from prompt_toolkit.application import get_app
from prompt_toolkit.buffer import Buffer
from prompt_toolkit.filters import Condition
from prompt_toolkit.formatted_text import StyleAndTextTuples
from prompt_toolkit.layout import (
    BufferControl,
    ConditionalContainer,
    Container,
    FormattedTextControl,
    VSplit,
    Window,
)
from prompt_toolkit.layout.processors import BeforeInput

from lifeclient.shell.reports import explanation
from lifeclient.tui.input.completion import PromptCompleter
from lifeclient.tui.model.dialogs import Answer, Picker
from lifeclient.tui.model.lobby import shown_name
from lifeclient.tui.model.model import Model
from lifeclient.tui.rendering.glyphs import colour_of_person
from lifeclient.tui.rendering.match_text import advice


def input_buffer(model: Model) -> Buffer:
    def typed(buffer: Buffer) -> None:
        if isinstance(model.dialog, Picker):
            model.dialog.search(buffer.text)

    return Buffer(completer=PromptCompleter(model), multiline=False, on_text_changed=typed)


def _message(model: Model) -> StyleAndTextTuples:
    width = max(1, get_app().output.get_size().columns - 2)
    lines = textwrap.wrap(model.appearance.shown(model.message), width)
    return [("class:error" if model.is_error else "", "\n".join(f" {line}" for line in lines))]


def _place(model: Model) -> str:
    return (
        f" {model.cursor[0]},{model.cursor[1]} " if model.cursor and not model.shown_match else ""
    )


def _needs_more_room(model: Model) -> bool:
    length = len(_place(model)) + len(model.message) + 2
    return (
        bool(model.dialog or model.activities.text) or length > get_app().output.get_size().columns
    )


def _hint(model: Model) -> str:
    following = model.camera.following
    leader = next((each.name for each in model.others if each.id == following), "the pattern")
    if model.ghost:
        age = f" +{model.ghost.source.advance}" if model.ghost.source.advance else ""
        return f"Enter lands it  R rotate  F flip  , advance{age}  M mode: {model.paste_mode}  Esc"
    if region := model.selection:
        size = f"{region.rows}x{region.cols}"
        return f"{size}: Y copy  X cut  E erase  R F turn  , advance  Shift-arrows nudge"
    if model.shown_found:
        return model.shown_found.text
    if following is not None:
        return f"Following {leader}: move the view to stop"
    if model.explanation and model.explanation.at == model.cursor:
        return explanation(model.explanation, model.status.state_names)
    return ""


def bottom_line(model: Model) -> StyleAndTextTuples:
    shown = model.appearance.shown
    if model.dialog and not (isinstance(model.dialog, Answer) and model.activities.text):
        return [("bold", shown(f" {model.dialog.label} "))]
    if model.activities.text:
        return [("", shown(f" {model.activities.text}"))]
    place: StyleAndTextTuples = [("bold", _place(model))]
    if model.message and not _needs_more_room(model):
        return place + _message(model)
    if model.shown_match:
        style, text = advice(model, model.shown_match)
        return [(style, shown(f" {text}"))]
    if model.cursor or _hint(model) or not model.others:
        return [*place, ("", shown(f" {_hint(model)}"))]
    names = [
        (f"bold fg:{colour_of_person(each.id)}", shown(f"  {shown_name(each)}"))
        for each in model.others
    ]
    return [("class:faint", " Also here:"), *names]


def prompt_line(model: Model, buffer: Buffer) -> tuple[Container, Window]:
    """The line, and the window in it that takes what is typed."""
    is_asking = Condition(lambda: bool(model.dialog))
    lead = BeforeInput(lambda: bottom_line(model) if model.dialog else "")
    field = Window(
        BufferControl(buffer, input_processors=[lead]), height=1, always_hide_cursor=~is_asking
    )
    telling = Window(
        FormattedTextControl(lambda: bottom_line(model)), height=1, dont_extend_width=True
    )
    return VSplit(
        [ConditionalContainer(telling, ~is_asking), field], window_too_small=Window()
    ), field


def long_message(model: Model) -> Container:
    """A message that the bottom line has no room for; it lies over the foot of the board."""
    return ConditionalContainer(
        Window(
            FormattedTextControl(lambda: _message(model)), wrap_lines=True, dont_extend_height=True
        ),
        Condition(lambda: bool(model.message) and _needs_more_room(model)),
    )
