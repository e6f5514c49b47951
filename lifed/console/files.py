"""The user's own files, as both command lines read and write them."""

import argparse
import gzip
import os
import stat
import sys
from pathlib import Path
from types import MappingProxyType

from lifed.base.errors import LifeError
from lifed.base.files import replace_file
from lifed.base.limits import MAX_TEXT_BYTES

WRITTEN_FORMATS = MappingProxyType(
    {
        "coords": (".txt",),
        "rle": (".rle",),
        "cells": (".cells",),
        "life106": (".lif", ".life"),
        "macrocell": (".mc",),
        "lab": (".lab", ".grid"),
    }
)
STANDARD_INPUT = "-"
GZIP_MARK = b"\x1f\x8b"
LARGEST_SENT_PLAIN = 2**23  # bytes
_IMAGE_SUFFIXES = (".gif", ".png", ".jpg", ".jpeg", ".webp", ".bmp", ".svg")


def format_for(path: Path) -> str:
    """The format that the extension names, before any `.gz`. Any other extension gives coords."""
    name = path.name.lower().removesuffix(".gz")
    return next((key for key, ends in WRITTEN_FORMATS.items() if name.endswith(ends)), "coords")


def check_writable(path: Path) -> None:
    """Call it before long work, whose result would otherwise be lost."""
    if not os.access(path.parent, os.W_OK) and not os.access(path, os.W_OK):
        raise LifeError("storage", f"cannot write {path}: its folder is missing or read-only")


def save_text(path: Path, text: str) -> None:
    if path.suffix.lower() in _IMAGE_SUFFIXES:
        raise LifeError(
            "unsupported",
            f"{path}: this saves patterns, not images; record one as a .gif or .png",
        )
    data = text.encode()
    write_file(path, gzip.compress(data, 6) if path.suffix.lower() == ".gz" else data)


def data_home() -> Path:
    from platformdirs import user_data_path  # most clients never need it

    return user_data_path("lifed", appauthor=False)


def user_path(name: str) -> Path:
    return Path(os.path.expanduser(name))  # noqa: PTH111 - pathlib's raises for an unknown ~user


def read_file(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            data = file.read(MAX_TEXT_BYTES + 1)
    except OSError as error:
        raise LifeError("not_found", f"cannot read {path}: {error.strerror}") from None
    return _within_limit(data, str(path))


def read_input(name: str) -> bytes:
    """The content of a file that the user named. `-` is standard input, which is read once."""
    if name != STANDARD_INPUT:
        return read_file(user_path(name))
    if not sys.stdin or sys.stdin.closed:
        raise LifeError("not_found", "standard input is closed, or has been read already")
    try:
        with sys.stdin:
            data = sys.stdin.buffer.read(MAX_TEXT_BYTES + 1)
    except OSError as error:
        raise LifeError("not_found", f"cannot read standard input: {error.strerror}") from None
    return _within_limit(data, input_label(name))


def input_label(name: str) -> str:
    """What a message calls the file that `read_input` reads."""
    return "standard input" if name == STANDARD_INPUT else str(user_path(name))


def _within_limit(data: bytes, label: str) -> bytes:
    if len(data) > MAX_TEXT_BYTES:
        raise LifeError("too_big", f"{label} is over the file limit of {MAX_TEXT_BYTES >> 20} MiB")
    return data


def for_sending(data: bytes) -> bytes:
    """Large files travel compressed, to stay within the message size limit."""
    if len(data) > LARGEST_SENT_PLAIN and not data.startswith(GZIP_MARK):
        return gzip.compress(data, 1)
    return data


def write_file(path: Path, data: bytes, mode: int = 0o666) -> None:
    """Leave the file with all of `data`, or as it was."""
    try:
        if path.exists() and not path.is_file():
            path.write_bytes(data)  # a pipe or a device is written to, never replaced
        else:
            _replace(Path(os.path.realpath(path)), data, mode)
    except OSError as error:
        raise LifeError("storage", f"cannot write {path}: {error.strerror}") from None


def _replace(path: Path, data: bytes, mode: int) -> None:
    if path.exists():
        path.open("ab").close()  # renaming would get past a read-only file's protection
        mode = stat.S_IMODE(path.stat().st_mode)
    replace_file(path, data, mode)


def existing_folder(text: str) -> Path:
    if not user_path(text).is_dir():
        raise argparse.ArgumentTypeError(f"{text} is not a folder")
    return user_path(text)
