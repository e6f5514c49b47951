"""What each command does that changes only the clock or the lock, and so leaves no entry."""

from functools import singledispatch
from typing import Any

from msgspec.structs import replace

from lifed.game.state import State
from lifed.protocol import commands


@singledispatch
def change_setting(command: commands.Command[Any], state: State) -> State:
    raise NotImplementedError(command)


@change_setting.register
def _play(command: commands.Play, state: State) -> State:
    return state.with_clock(running=True)


@change_setting.register
def _stop(command: commands.Stop, state: State) -> State:
    return state.with_clock(running=False)


@change_setting.register
def _speed(command: commands.Speed, state: State) -> State:
    rate = command.rate
    is_whole = rate != "max" and rate == int(rate)
    return replace(state, rate=int(rate) if is_whole else rate)


@change_setting.register
def _stride(command: commands.Stride, state: State) -> State:
    return replace(state, stride=command.generations)


@change_setting.register
def _lock(command: commands.Lock, state: State) -> State:
    return replace(state, locked=command.locked)


def describe_change(old: State, new: State) -> str | None:
    """What someone did to the clock or the lock, to follow their name; None if nothing changed."""
    if new.match and old.match and new.match.paused != old.match.paused:
        return "paused the match" if new.match.paused else "let the match go on"
    if new.running != old.running:
        return "started the clock" if new.running else "stopped the clock"
    if new.locked != old.locked:
        return "locked the game" if new.locked else "unlocked the game"
    if new.rate != old.rate:
        return f"set the speed to {new.rate}"
    if new.stride != old.stride:
        return f"set the stride to {new.stride:,}"
    return None
