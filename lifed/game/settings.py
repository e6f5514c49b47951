"""The commands that leave no entry: they change only the clock or the lock, or take steps."""

from msgspec.structs import asdict, replace

from lifed.base.compiling import NotReady
from lifed.base.errors import LifeError
from lifed.game.editor import Editor, Outcome, Work, in_turn
from lifed.game.state import State
from lifed.protocol import commands
from lifed.protocol.messages import Stepped


@in_turn
def play(command: commands.Play, editor: Editor) -> Outcome:
    state = editor.game.state
    summary = f"let the {state.timekeeper.name} go on" if state.timekeeper else "started the clock"
    return _changed(state.with_clock(running=True), summary, editor)


@in_turn
def stop(command: commands.Stop, editor: Editor) -> Outcome:
    state = editor.game.state
    summary = f"paused the {state.timekeeper.name}" if state.timekeeper else "stopped the clock"
    return _changed(state.with_clock(running=False), summary, editor)


@in_turn
def speed(command: commands.Speed, editor: Editor) -> Outcome:
    rate = command.rate
    rate = int(rate) if rate != "max" and rate == int(rate) else rate
    return _changed(replace(editor.game.state, rate=rate), f"set the speed to {rate}", editor)


@in_turn
def stride(command: commands.Stride, editor: Editor) -> Outcome:
    state = replace(editor.game.state, stride=command.generations)
    return _changed(state, f"set the stride to {state.stride:,}", editor)


@in_turn
def lock(command: commands.Lock, editor: Editor) -> Outcome:
    summary = "locked the game" if command.locked else "unlocked the game"
    return _changed(replace(editor.game.state, locked=command.locked), summary, editor)


def _changed(state: State, summary: str, editor: Editor) -> Outcome:
    """The viewers are told only of a real change."""
    earlier, editor.game.state = editor.game.state, state
    return editor.done(summary if state != earlier else None)


@in_turn
def step(command: commands.Step, editor: Editor) -> Work:
    game, total = editor.game, command.generations
    done, start = 0, game.state
    while done < total:
        try:
            done += game.advance(total - done)[0]
        except (LifeError, NotReady):  # it lacks memory, coordinates or a kernel
            if game.state is not start:
                past = game.history_writer.abandon_since(start, game.state.past)
                game.state = replace(start, past=past, features=game.state.features)
            raise
        if done < total:
            yield done, total
            if editor.token.cause:
                break
    return Outcome(Stepped(**asdict(game.state.result()), completed=done == total))
