"""Key bindings, by mode.

A key changes the mode before the next key is read, so nothing typed ahead goes astray.
"""

from collections.abc import Callable
from functools import partial

from prompt_toolkit.buffer import Buffer
from prompt_toolkit.filters import Condition
from prompt_toolkit.key_binding import (
    ConditionalKeyBindings,
    KeyBindings,
    KeyBindingsBase,
    KeyPressEvent,
    merge_key_bindings,
)
from prompt_toolkit.keys import Keys

from lifeclient.tui.dialogs import Picker, Prompt, Question
from lifeclient.tui.menu import MENU
from lifeclient.tui.past import PAST
from lifeclient.tui.session import Session
from lifed.protocol.errors import LifeError
from lifed.protocol.shell import UsageError

_ARROWS = (("up", -1, 0), ("down", 1, 0), ("left", 0, -1), ("right", 0, 1))


class _Mode:
    """Bindings that hold while a condition does."""

    def __init__(self, session: Session, active: Callable[[], bool]) -> None:
        self._model = session.model
        self._keys = KeyBindings()
        self.bindings = ConditionalKeyBindings(self._keys, Condition(active))

    def bind(self, key: str, action: Callable[[], object]) -> None:
        def handle(event: KeyPressEvent) -> None:
            self._model.say("")
            try:
                action()
            except (LifeError, UsageError) as error:
                self._model.say(error, is_error=True)

        for spelling in {key, key.upper()} if len(key) == 1 else {key}:
            self._keys.add(spelling, eager=True)(handle)

    def ignore_other_keys(self) -> None:
        for key in (Keys.Any, Keys.BracketedPaste):
            self._keys.add(key)(lambda event: None)


def _board_keys(session: Session) -> _Mode:
    mode = _Mode(session, lambda: not session.model.dialog)
    mode.ignore_other_keys()
    mode.bind("escape", lambda: None)
    mode.bind("c-c", lambda: session.quit())
    for action in (*MENU, *PAST):
        for key in action.keys:
            mode.bind(key, partial(action.run, session))
    for key, down, across in _ARROWS:
        mode.bind(key, partial(session.model.pan, 2 * down, 4 * across))
    return mode


def _prompt_keys(session: Session, buffer: Buffer) -> _Mode:
    model = session.model

    def close() -> None:
        model.dialog = None
        buffer.reset()

    def accept() -> None:
        prompt, line = model.dialog, buffer.text.strip()
        assert isinstance(prompt, Prompt)
        close()
        if line:
            model.dialog = prompt if prompt.repeats else None
            prompt.accept(line)

    mode = _Mode(session, lambda: isinstance(model.dialog, Prompt))
    for key in ("enter", "c-j"):
        mode.bind(key, accept)
    for key in ("escape", "c-c"):
        mode.bind(key, close)
    return mode


def _picker_keys(session: Session, buffer: Buffer) -> _Mode:
    model = session.model

    def picker() -> Picker:
        assert isinstance(model.dialog, Picker)
        return model.dialog

    def close() -> None:
        model.dialog = None
        buffer.reset()

    def accept() -> None:
        if choice := picker().chosen:
            close()
            choice.accept()

    mode = _Mode(session, lambda: isinstance(model.dialog, Picker))
    for key in ("enter", "c-j"):
        mode.bind(key, accept)
    for key in ("escape", "c-c"):
        mode.bind(key, close)
    for key, down in (("up", -1), ("down", 1), ("pageup", -10), ("pagedown", 10)):
        mode.bind(key, partial(lambda down: picker().move(down), down))
    return mode


def _question_keys(session: Session) -> _Mode:
    model = session.model

    def answer(yes: bool) -> None:
        question, model.dialog = model.dialog, None
        if yes and isinstance(question, Question):
            question.accept()

    mode = _Mode(session, lambda: isinstance(model.dialog, Question))
    mode.ignore_other_keys()
    for key in ("y", "n", "enter", "escape", "c-c"):
        mode.bind(key, partial(answer, key == "y"))
    return mode


def key_bindings(session: Session, buffer: Buffer) -> KeyBindingsBase:
    always = KeyBindings()
    always.add("c-z")(lambda event: event.app.suspend_to_background())
    always.add(Keys.SIGINT)(lambda event: session.quit())
    modes = (
        _board_keys(session),
        _prompt_keys(session, buffer),
        _picker_keys(session, buffer),
        _question_keys(session),
    )
    return merge_key_bindings([*(mode.bindings for mode in modes), always])
