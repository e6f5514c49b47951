"""Every command, declared once: its fields, help, needed role and result.

The daemon's checks, the shell's subcommands and the Python API all derive from these classes.
A class's name is its `cmd`, and its docstring is its help. Programs pass fields by position, so a
new one goes last.
"""

from collections.abc import Mapping
from types import MappingProxyType
from typing import Any

from lifed.protocol.commands.base import *
from lifed.protocol.commands.base import Command as Command
from lifed.protocol.commands.base import name_of as name_of
from lifed.protocol.commands.boards import *
from lifed.protocol.commands.history import *
from lifed.protocol.commands.lobby import *
from lifed.protocol.commands.matches import *
from lifed.protocol.commands.nodes import *
from lifed.protocol.commands.people import *
from lifed.protocol.commands.questions import *
from lifed.protocol.commands.tasks import *


def _is_command(value: object) -> bool:
    """A class that only lends its fields to others is not a command itself."""
    return isinstance(value, type) and issubclass(value, Command) and not value.__subclasses__()


COMMANDS: Mapping[str, type[Command[Any]]] = MappingProxyType(
    {name_of(kind): kind for kind in filter(_is_command, list(globals().values()))}
)
