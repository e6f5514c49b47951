"""Key bindings, by mode.

A key changes the mode before the next key is read, so nothing typed ahead goes astray.
"""

import time
from collections.abc import Callable, Iterable
from functools import partial

from prompt_toolkit.buffer import Buffer
from prompt_toolkit.document import Document
from prompt_toolkit.filters import Condition
from prompt_toolkit.key_binding import (
    ConditionalKeyBindings,
    KeyBindings,
    KeyBindingsBase,
    KeyPressEvent,
    merge_key_bindings,
)
from prompt_toolkit.keys import Keys

from lifeclient.tui.actions import Action, company, editing, view
from lifeclient.tui.actions.building import about, census, piece, questions, selection
from lifeclient.tui.actions.help import SECTIONS
from lifeclient.tui.actions.matches import keys as match_keys
from lifeclient.tui.actions.matches import meeting, placing
from lifeclient.tui.input.held_keys import HeldKeys
from lifeclient.tui.input.key_parser import ALT_SECONDS, PAUSE_SECONDS
from lifeclient.tui.input.suspending import suspend
from lifeclient.tui.model.dialogs import Answer, Completing, Picker, Prompt, Question
from lifeclient.tui.model.questions import Collisions
from lifeclient.tui.model.wall import Wall
from lifeclient.tui.session import Session
from lifed.base.errors import LifeError
from lifed.console.arguments import UsageError
from lifed.protocol import commands
from lifed.protocol.messages import MatchStatus


class _Mode:
    """Bindings that hold while a condition does."""

    def __init__(self, session: Session, active: Callable[[], bool]) -> None:
        self._session = session
        self.keys = KeyBindings()
        self.bindings = ConditionalKeyBindings(self.keys, Condition(active))

    def bind(self, keys: Iterable[str], action: Callable[[], object]) -> None:
        def handle(event: KeyPressEvent) -> None:
            model = self._session.model
            model.say("")
            since_escape = time.monotonic() - model.idle_escape_at + PAUSE_SECONDS
            if event.data and event.data.isprintable() and since_escape < ALT_SECONDS:
                model.say(f"Ignored what looked like Alt-{event.data}: press the key again")
                return
            try:
                action()
            except (LifeError, UsageError) as error:
                model.complain(error)

        for key in keys:
            for spelling in {key, key.upper()} if len(key) == 1 else {key}:
                self.keys.add(spelling, eager=True)(handle)

    def bind_actions(self, actions: Iterable[Action]) -> None:
        for action in actions:
            self.bind(action.keys, partial(action.run, self._session))

    def ignore_other_keys(self) -> None:
        for key in (Keys.Any, Keys.BracketedPaste):
            self.keys.add(key)(lambda event: None)


_LONG_STEP = 5  # cells, for Shift and an arrow in a match
_ACCEPT, _CANCEL = ("enter", "c-j"), ("escape", "c-c")


def _board_keys(session: Session) -> _Mode:
    def interrupt() -> None:
        if not session.model.activities.cancel():
            session.terminal.quit()

    mode = _Mode(session, lambda: not session.model.dialog)
    mode.ignore_other_keys()
    mode.bind(["c-c"], interrupt)
    mode.bind_actions(action for _, actions in SECTIONS for action in actions)
    for key, down, across in view.ARROWS:
        mode.bind([key], partial(view.arrow, session, down, across))
        mode.bind([f"s-{key}", f"c-{key}"], partial(view.pan, session, down, across))
    for key, down in (("pageup", -4), ("pagedown", 4)):
        mode.bind([key], partial(view.pan, session, down, 0))
    mode.keys.add(Keys.BracketedPaste)(
        lambda event: editing.pick_up(session, commands.Place(text=event.data))
    )
    return mode


def _building_keys(session: Session) -> list[_Mode]:
    """They lie over the board's keys while there are marks, a selection or a piece in hand."""
    model = session.model

    def mode_when(holds: Callable[[], object]) -> _Mode:
        return _Mode(session, lambda: bool(holds() and not (model.dialog or model.shown_match)))

    marked = mode_when(lambda: model.shown_found)
    marked.bind(["tab"], partial(census.next_place, session))
    selecting = mode_when(lambda: model.selection)
    selecting.bind_actions(selection.SELECTION_ACTIONS)
    for key, down, across in view.ARROWS:
        selecting.bind([f"s-{key}"], partial(selection.nudge, session, down, across))
    holding = mode_when(lambda: model.ghost)
    holding.bind_actions((*piece.PIECE_ACTIONS, *questions.WHAT_IF_ACTIONS))
    return [marked, selecting, holding]


def _match_keys(session: Session) -> list[_Mode]:
    """They lie over the board's keys. Most of those then say that they are off."""
    model = session.model

    def mode_when(holds: Callable[[MatchStatus], object]) -> _Mode:
        return _Mode(
            session,
            lambda: bool(not model.dialog and model.shown_match and holds(model.shown_match)),
        )

    def end_replay() -> None:
        model.match.playback = None

    always = mode_when(lambda _: True)
    ordinary = {key for _, actions in SECTIONS for action in actions for key in action.keys}
    for key in ordinary - match_keys.ORDINARY_KEYS:
        always.bind([key], partial(match_keys.refuse, key))
    always.bind([Keys.BracketedPaste], partial(match_keys.refuse, "pasting"))
    always.bind_actions(match_keys.ANY_TIME_ACTIONS)
    live = mode_when(lambda _: not model.archived)
    live.bind_actions((*match_keys.PLAYING_ACTIONS, *match_keys.LIVE_ACTIONS))
    challenged = mode_when(lambda _: model.may_accept)
    challenged.bind_actions(match_keys.ACCEPT_ACTIONS)
    seated = mode_when(lambda _: model.match.seat)
    for key, down, across in view.ARROWS:
        seated.bind([key], partial(placing.move_cursor, session, down, across))
        far = partial(placing.move_cursor, session, _LONG_STEP * down, _LONG_STEP * across)
        seated.bind([f"s-{key}", f"c-{key}"], far)
    stamping = mode_when(lambda _: model.ghost)
    stamping.bind_actions((*piece.TURNING_ACTIONS, *match_keys.STAMP_ACTIONS))
    over = mode_when(lambda status: status.outcome and not model.archived)
    over.bind_actions(match_keys.OVER_ACTIONS)
    recorded = mode_when(lambda status: status.outcome)
    recorded.bind_actions(match_keys.RECORD_ACTIONS)
    modes = [always, live, challenged, seated, stamping, over, recorded]
    rewatching = mode_when(lambda _: model.is_rewatching)
    # A key that is bound by name would win over `Keys.Any`.
    named = {binding.keys[0] for mode in modes for binding in mode.keys.bindings}
    rewatching.bind([Keys.Any, *named, *ordinary], end_replay)
    replaying = mode_when(lambda status: status.outcome or model.is_rewatching)
    replaying.bind_actions(match_keys.REPLAY_ACTIONS)
    return [*modes, rewatching, replaying]


def _close(session: Session, buffer: Buffer) -> None:
    session.model.dialog = None
    buffer.reset()


def _typing_mode(session: Session, buffer: Buffer, kind: type) -> _Mode:
    def go_to_challenge() -> None:
        _close(session, buffer)
        meeting.go_to_challenge(session)

    mode = _Mode(session, lambda: isinstance(session.model.dialog, kind))
    mode.bind(["c-g"], go_to_challenge)
    mode.bind(_CANCEL, partial(_close, session, buffer))
    mode.keys.add(Keys.BracketedPaste)(
        lambda event: buffer.insert_text(session.model.appearance.shown(event.data))
    )
    return mode


def _prompt_keys(session: Session, buffer: Buffer) -> _Mode:
    model = session.model

    def prompt() -> Prompt:
        assert isinstance(model.dialog, Prompt)
        return model.dialog

    def accept() -> None:
        asked, line = prompt(), buffer.text.strip()
        _close(session, buffer)
        if line:
            model.dialog = asked if asked.repeats else None
            asked.accept(line)

    def recall(step: int) -> None:
        if buffer.complete_state or prompt().completing is not Completing.COMMANDS:
            (buffer.complete_next if step > 0 else buffer.complete_previous)()
            return
        lines = [*reversed(dict.fromkeys(reversed(model.typed_commands))), ""]
        here = lines.index(buffer.text) if buffer.text in lines else len(lines) - 1
        buffer.document = Document(lines[max(0, min(here + step, len(lines) - 1))])

    mode = _typing_mode(session, buffer, Prompt)
    mode.bind(_ACCEPT, accept)
    mode.bind(["up"], partial(recall, -1))
    mode.bind(["down"], partial(recall, 1))
    return mode


def _picker_keys(session: Session, buffer: Buffer) -> _Mode:
    def picker() -> Picker:
        assert isinstance(session.model.dialog, Picker)
        return session.model.dialog

    def accept() -> None:
        if (choice := picker().chosen) and not choice.is_caption:
            _close(session, buffer)
            choice.accept()

    def show(following: Picker | None) -> None:
        _close(session, buffer)
        buffer.insert_text(following.query if following else "")
        session.model.dialog = following

    def tab() -> None:
        if isinstance(shown := picker(), Collisions):
            shown.toggle_survivors()
        elif reading := about.about_chosen(session, shown):
            show(reading)

    mode = _typing_mode(session, buffer, Picker)
    mode.bind(_CANCEL, lambda: show(picker().parent))
    mode.bind(["tab"], tab)
    mode.bind(_ACCEPT, accept)
    for key, down in (("up", -1), ("down", 1), ("pageup", -15), ("pagedown", 15)):
        mode.bind([key], partial(lambda down: picker().move(down), down))
    return mode


def _question_keys(session: Session) -> _Mode:
    model = session.model

    def answer(yes: bool) -> None:
        question, model.dialog = model.dialog, None
        if yes and isinstance(question, Question):
            question.accept()

    mode = _Mode(session, lambda: isinstance(model.dialog, Question))
    mode.ignore_other_keys()
    mode.bind(["y"], partial(answer, True))
    mode.bind(["n", *_ACCEPT, *_CANCEL], partial(answer, False))
    return mode


def _answer_keys(session: Session) -> _Mode:
    model = session.model

    def take(key: str) -> None:
        assert isinstance(model.dialog, Answer)
        for offer in model.dialog.offers:
            if offer.key == key:
                offer.accept()

    def back_out() -> None:
        if not model.activities.cancel():
            model.dialog = None

    mode = _Mode(session, lambda: isinstance(model.dialog, Answer))
    mode.ignore_other_keys()
    mode.bind(_CANCEL, back_out)
    mode.bind(_ACCEPT, partial(take, "enter"))
    for key in "bwy":
        mode.bind([key], partial(take, key))
    return mode


def _wall_keys(session: Session, buffer: Buffer) -> _Mode:
    def wall() -> Wall:
        assert isinstance(session.model.dialog, Wall)
        return session.model.dialog

    mode = _Mode(session, lambda: isinstance(session.model.dialog, Wall))
    mode.ignore_other_keys()
    mode.bind([*_CANCEL, "*", "q"], partial(_close, session, buffer))
    mode.bind_actions(company.WALL_ACTIONS)
    for key, down, across in view.ARROWS:
        mode.bind([key], partial(lambda down, across: wall().move(down, across), down, across))
    for key, pages in (("pageup", -1), ("pagedown", 1)):
        mode.bind([key], partial(lambda pages: wall().turn(pages), pages))
    return mode


def key_bindings(session: Session, buffer: Buffer, held: HeldKeys) -> KeyBindingsBase:
    """Where two modes hold, the later one wins."""
    always = KeyBindings()
    always.add("c-z")(lambda event: suspend())
    always.add(Keys.Ignore)(lambda event: session.model.say(event.data))
    always.add(Keys.SIGINT)(lambda event: session.terminal.quit())
    modes = (
        _board_keys(session),
        *_building_keys(session),
        *_match_keys(session),
        _prompt_keys(session, buffer),
        _picker_keys(session, buffer),
        _question_keys(session),
        _answer_keys(session),
        _wall_keys(session, buffer),
    )
    named = {binding.keys[0] for mode in modes for binding in mode.keys.bindings}
    holding = held.bindings(session, named)
    return merge_key_bindings([*(mode.bindings for mode in modes), holding, always])
