"""Keys that wait for the daemon's answer to an earlier key."""

from collections.abc import Iterable

from prompt_toolkit.filters import Condition
from prompt_toolkit.key_binding import KeyBindings, KeyPress, KeyPressEvent
from prompt_toolkit.key_binding.key_processor import KeyProcessor
from prompt_toolkit.keys import Keys

from lifeclient.tui.session import Session


class HeldKeys:
    """Keeps key presses, and later hands them back in order. The event loop owns it."""

    def __init__(self) -> None:
        self.is_holding = False
        self._presses: list[KeyPress] = []

    def bindings(self, session: Session, named: Iterable[Keys | str]) -> KeyBindings:
        """A key that is bound by name would win over `Keys.Any`, so each is `named` here too."""

        def keep(event: KeyPressEvent) -> None:
            key = event.key_sequence[0].key
            if key in (Keys.Escape, Keys.ControlC) and session.model.activities.cancel():
                self._presses.clear()
                session.model.say("Cancelled")
            elif key is Keys.ControlC:  # the answer may never come
                session.terminal.quit()
            else:
                self._presses += event.key_sequence

        bindings, is_holding = KeyBindings(), Condition(lambda: self.is_holding)
        for key in {Keys.Any, *named}:
            bindings.add(key, eager=True, filter=is_holding)(keep)
        return bindings

    def release(self, processor: KeyProcessor) -> None:
        presses, self._presses, self.is_holding = self._presses, [], False
        processor.feed_multiple(presses, first=True)
        processor.process_keys()
