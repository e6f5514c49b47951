"""What keys do, a module for each kind of thing. An action is declared once, with its help."""

from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

from lifeclient.tui.session import Session
from lifed.protocol.commands import Command


class Action(NamedTuple):
    """What some keys do, and how the help describes it."""

    keys: tuple[str, ...]  # letters work in either case
    help: str
    run: Callable[[Session], object]


def sends(command: Command[Any], doing: str = "") -> Callable[[Session], None]:
    return partial(Session.send, command=command, doing=doing)
