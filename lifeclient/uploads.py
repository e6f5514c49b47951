"""How a file on this machine travels in a command."""

import gzip
from os import PathLike
from pathlib import Path
from typing import Any, TypeVar

from msgspec.structs import replace

from lifed.base.errors import LifeError
from lifed.console.files import read_file
from lifed.protocol.commands import Command, WithFile

CommandT = TypeVar("CommandT", bound=Command[Any])

_MOST_UNCOMPRESSED_BYTES = 2**23  # in base64 it must stay within the message size limit


def with_content(command: CommandT) -> CommandT:
    """The command with a file's content in place of any path, compressed if it is large."""
    if not isinstance(command, WithFile):
        return command
    sources = {name: getattr(command, name, None) for name in ("pattern", "text", "data")}
    given = [(name, value) for name, value in sources.items() if value is not None]
    if len(given) != 1:
        if any(isinstance(value, PathLike) for _, value in given):
            raise LifeError("bad_request", "give a path alone, with no other pattern or file")
        return command  # the daemon says what is wrong
    [(name, value)] = given
    if isinstance(value, PathLike):
        content = read_file(Path(value))
    elif name != "pattern" and len(value) > _MOST_UNCOMPRESSED_BYTES:
        content = value.encode(errors="replace") if isinstance(value, str) else value
    else:
        return command
    changes: dict[str, Any] = {name: None, "data": _compressed_if_large(content)}
    return replace(command, **changes)


def _compressed_if_large(data: bytes) -> bytes:
    is_compressed = data.startswith((b"\x1f\x8b", b"PK\x03\x04"))
    return (
        data if is_compressed or len(data) <= _MOST_UNCOMPRESSED_BYTES else gzip.compress(data, 1)
    )
