"""The bottom line: a question being asked, or else the latest message."""

from prompt_toolkit.application import get_app
from prompt_toolkit.buffer import Buffer
from prompt_toolkit.completion import Completer, DynamicCompleter, PathCompleter
from prompt_toolkit.filters import Condition
from prompt_toolkit.formatted_text import StyleAndTextTuples
from prompt_toolkit.layout import (
    BufferControl,
    ConditionalContainer,
    Container,
    FormattedTextControl,
    Window,
)
from prompt_toolkit.layout.processors import BeforeInput

from lifeclient.tui.dialogs import Completing, Picker, Prompt
from lifeclient.tui.model import Model
from lifed.protocol.text import plain


def input_buffer(model: Model) -> Buffer:
    files = PathCompleter(expanduser=True, file_filter=lambda name: plain(name) == name)

    def completer() -> Completer | None:
        if isinstance(model.dialog, Prompt) and model.dialog.completing is Completing.FILES:
            return files
        return None

    def typed(buffer: Buffer) -> None:
        if isinstance(model.dialog, Picker):
            model.dialog.search(buffer.text)

    return Buffer(completer=DynamicCompleter(completer), multiline=False, on_text_changed=typed)


def _message_style(model: Model) -> str:
    return "class:error" if model.is_error else ""


def _needs_more_room(model: Model) -> bool:
    return bool(model.dialog) or len(model.message) + 2 > get_app().output.get_size().columns


def prompt_line(model: Model, buffer: Buffer) -> Window:
    def lead() -> StyleAndTextTuples:
        if model.dialog:
            return [("bold", f" {plain(model.dialog.label)} ")]
        return [] if _needs_more_room(model) else [(_message_style(model), f" {model.message}")]

    return Window(
        BufferControl(buffer, input_processors=[BeforeInput(lead)]),
        height=1,
        always_hide_cursor=Condition(lambda: not model.dialog),
    )


def long_message(model: Model) -> Container:
    """A message that the bottom line has no room for; it lies over the foot of the board."""
    return ConditionalContainer(
        Window(
            FormattedTextControl(lambda: [(_message_style(model), f" {model.message}")]),
            wrap_lines=True,
            dont_extend_height=True,
        ),
        Condition(lambda: bool(model.message) and _needs_more_room(model)),
    )
