"""Shell commands: the words that a command line, a script's line and the terminal all take."""

import difflib
import re
import shlex
import sys
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from types import MappingProxyType
from typing import Any

from lifeclient.shell.arguments import add_fields, command_from
from lifed.base.errors import LifeError
from lifed.base.text import quoted
from lifed.console.arguments import Parser, UsageError, whole_number
from lifed.console.files import (
    STANDARD_INPUT,
    for_sending,
    format_for,
    input_label,
    read_file,
    read_input,
    save_text,
    user_path,
)
from lifed.protocol import commands
from lifed.protocol.commands import COMMANDS, Command
from lifed.protocol.messages import Exported, Result

KINDS: Mapping[str, type[Command[Any]]] = MappingProxyType(
    {**COMMANDS, "show": commands.View, "save": commands.Export}
)
HELP = MappingProxyType(
    {name: (kind.__doc__ or "") for name, kind in KINDS.items()}
    | {"show": "Print the board.", "save": "Write the board to a file."}
)
COMPOUND_COMMANDS = (
    "record",
    "script",
)  # these send many requests each, so `parse` leaves them out
_QUOTED_OR_ESCAPED = re.compile(r"""'[^']*'|"(?:\\.|[^"\\])*"|\\(?P<name>[\w.])|\\.""")


@dataclass(frozen=True)
class ShellCommand:
    """A command, and what happens on this machine around it."""

    command: Command[Any]
    source: str | None = None  # what messages call the file that it carries
    target: Path | None = None  # where its text goes
    frames: int | None = None  # how many to watch
    json: bool = False
    events: bool = False  # whether watching prints them too
    reconnect: bool = False

    def finish(self, result: Result) -> Result:
        if not (self.target and isinstance(result, Exported)):
            return result
        save_text(self.target, result.text)
        return Result(
            generation=result.generation, population=result.population, warnings=result.warnings
        )

    def explain(self, error: LifeError, hint: str = "") -> LifeError:
        """The daemon never learns a file's name, so it is added here."""
        return LifeError(error.code, f"{self.source}: {error}{hint}") if self.source else error


def load_command(path: Path, grow: bool = False) -> ShellCommand:
    return ShellCommand(commands.Load(data=for_sending(read_file(path)), grow=grow), str(path))


def save_command(path: Path) -> ShellCommand:
    return ShellCommand(commands.Export(format_for(path)), target=path)


def split(line: str, platform: str = sys.platform) -> list[str]:
    """A line's words, with a shell's quotes and comments, but a path keeps its backslashes.

    On Windows a backslash escapes nothing. Elsewhere it escapes spaces, quotes and other marks.
    """
    is_windows = platform == "win32"
    text = line if is_windows else _QUOTED_OR_ESCAPED.sub(_keep_separator, line)
    lexer = shlex.shlex(text, posix=True)
    lexer.whitespace_split = True
    if is_windows:
        lexer.escape = ""
    try:
        return list(lexer)
    except ValueError as error:
        raise UsageError(str(error).lower()) from None


def _keep_separator(match: re.Match[str]) -> str:
    """Doubles a backslash that stands before the start of a name, which needs no escape."""
    return f"\\{match[0]}" if match["name"] else match[0]


def parser_for(name: str) -> Parser:
    if name not in KINDS:
        close = difflib.get_close_matches(name, KINDS, 2)
        hint = f": did you mean {' or '.join(close)}?" if close else ""
        raise UsageError(f"unknown command {quoted(name)}{hint}")
    kind = KINDS[name]
    parser = Parser(prog=f"lifeclient {name}", description=HELP[name])
    if "pattern" in kind.__struct_fields__:
        parser.add_argument(
            "source", metavar="PATTERN", help="a pattern's name, a file, or - for standard input"
        )
    elif issubclass(kind, commands.WithFile):
        parser.add_argument("source", metavar="FILE", help="- is standard input")
    elif name == "save":
        parser.add_argument("target", metavar="FILE", type=user_path, help="- is standard output")
    elif name == "watch":
        parser.add_argument("--frames", type=whole_number(1), help="end after so many")
        parser.add_argument("--events", action="store_true", help="also print what is done")
        parser.add_argument("--reconnect", action="store_true", help="wait for a lost daemon")
    add_fields(parser, kind, () if name == "save" else kind.positional)
    parser.add_argument("--json", action="store_true", help="print the result as JSON")
    return parser


def parse(words: list[str], may_read_input: bool = False) -> ShellCommand:
    """`may_read_input` says that standard input is not where the commands come from."""
    values = vars(parser_for(words[0]).parse_args(words[1:]))
    kind, source = KINDS[words[0]], None
    target = values.pop("target", None)
    own = {
        key: values.pop(key) for key in ("frames", "json", "events", "reconnect") if key in values
    }
    name = values.pop("source", None)
    if name is not None:
        if "pattern" in kind.__struct_fields__ and not _is_file_name(name):
            values["pattern"] = name
        elif name == STANDARD_INPUT and not may_read_input:
            raise UsageError("- is standard input, which the commands come from: name a file")
        else:
            source = input_label(name)
            values["data"] = for_sending(read_input(name))
    if target:
        values.setdefault("format", format_for(target))
        target = None if str(target) == "-" else target
    return ShellCommand(command_from(kind, values), source, target, **own)


def _is_file_name(name: str) -> bool:
    return (
        name == STANDARD_INPUT or any(mark in name for mark in "./\\") or user_path(name).is_file()
    )
