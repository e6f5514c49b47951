"""Finding the pattern files in a folder and below it.

A link to a folder is never followed, so a scan cannot loop. A link to a file is followed if it
stays within the folder, or if it lies at the top, where only the folder's owner puts things.
"""

import os
import re
import time
from collections import deque
from pathlib import Path
from typing import NamedTuple

from lifed.base.text import quoted

MOST_ENTRIES = 100_000  # files and folders that one scan looks at

_FILE_NAME = re.compile(r"([^.].*?)\.(txt|rle|cells|lif|life|mcl?)(\.gz)?", re.IGNORECASE)
_LONGEST_KEY = 256  # that a command can carry
_COARSEST_CLOCK_NANOSECONDS = 2 * 10**9  # of a file system's times
_RESCAN_SECONDS = 10  # a file that is rewritten in place leaves its folder's time as it was


class PatternFile(NamedTuple):
    """One file, as it was when it was found."""

    key: str  # its folders and its name without the extension, with / between them
    name: str
    path: str
    version: tuple[int, int]  # the time of its last change, and its size


class Scan:
    """What a folder held at one time. It does not change once made, so any thread may read it."""

    def __init__(self, root: Path, has_subfolders: bool = True) -> None:
        self.files: list[PatternFile] = []  # folder by folder, and in the order of their names
        self._root = os.path.realpath(root)
        self._has_subfolders = has_subfolders
        self._left_out: list[str] = []
        self._folder_times: dict[str, int | None] = {}
        self._waiting = deque([(str(root), "")])  # each folder's path, and the start of its keys
        self._entries = 0
        self._begun, self._expires = time.time_ns(), time.monotonic() + _RESCAN_SECONDS
        while self._waiting and self._entries <= MOST_ENTRIES:
            self._take_folder(*self._waiting.popleft())

    @property
    def warnings(self) -> tuple[str, ...]:
        if self._entries > MOST_ENTRIES:
            return (f"the library lists only its first {MOST_ENTRIES:,} files and folders",)
        if not self._left_out:
            return ()
        first, *others = self._left_out
        return (
            f"the library leaves out {first}" + (f", and {len(others):,} more" if others else ""),
        )

    def is_current(self) -> bool:
        """Whether no file can have come or gone since. It looks only at the folders."""
        if time.monotonic() > self._expires:
            return False
        for path, changed in self._folder_times.items():
            # A second change within one tick of the file system's clock would not show.
            is_recent = changed and abs(self._begun - changed) < _COARSEST_CLOCK_NANOSECONDS
            if is_recent or _time_of(path) != changed:
                return False
        return True

    def _take_folder(self, path: str, prefix: str) -> None:
        self._folder_times[path] = _time_of(path)
        try:
            with os.scandir(path) as listing:
                entries = sorted(listing, key=lambda entry: entry.name)
        except OSError:
            self._leave_out(prefix or "/", "cannot be read")
            return
        room = MOST_ENTRIES - self._entries
        self._entries += len(entries)
        for entry in entries[:room]:
            try:
                self._take(entry, prefix)
            except OSError:
                self._leave_out(prefix + entry.name, "cannot be read")

    def _take(self, entry: os.DirEntry[str], prefix: str) -> None:
        if entry.name.startswith("."):
            return
        place, named = prefix + entry.name, _FILE_NAME.fullmatch(entry.name)
        is_folder = entry.is_dir() and self._has_subfolders
        if not (is_folder or named):
            return
        if len(place) > _LONGEST_KEY or not _is_unicode(place):
            self._leave_out(place, "has a name that is too long, or is not text")
        elif entry.is_symlink() and is_folder:
            self._leave_out(place, "is a link to a folder")
        elif entry.is_symlink() and prefix and not self._holds(entry.path):
            self._leave_out(place, "is a link that leaves the folder")
        elif is_folder:
            self._waiting.append((entry.path, f"{place}/"))
        elif named and entry.is_file():
            facts = entry.stat()
            version = facts.st_mtime_ns, facts.st_size
            self.files.append(PatternFile(prefix + named[1], entry.name, entry.path, version))

    def _holds(self, path: str) -> bool:
        return Path(os.path.realpath(path)).is_relative_to(self._root)

    def _leave_out(self, place: str, cause: str) -> None:
        self._left_out.append(f"{quoted(place, 80)}, which {cause}")


def _time_of(path: str) -> int | None:
    try:
        return Path(path).stat().st_mtime_ns
    except OSError:
        return None


def _is_unicode(name: str) -> bool:
    """A file's name may hold bytes that are no text, which JSON cannot carry."""
    return name.isascii() or not any("\ud800" <= char <= "\udfff" for char in name)
