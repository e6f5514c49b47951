"""Patterns by name. A name is looked up in a folder's listing, and never becomes a path."""

from dataclasses import dataclass
from importlib import resources
from pathlib import Path

from lifed.formats.pattern import Pattern
from lifed.formats.reading import read_pattern
from lifed.protocol.errors import LifeError
from lifed.protocol.files import read_file
from lifed.protocol.text import quoted

_SUFFIXES = frozenset({".txt"})


@dataclass(frozen=True)
class Library:
    """The patterns that ship with lifed, under those in the user's `folder`."""

    folder: Path | None = None

    def get(self, key: str) -> Pattern:
        path = self._files().get(key.lower())
        if path is None:
            raise LifeError("not_found", f"there is no pattern named {quoted(key)}")
        try:
            return read_pattern(read_file(path))
        except LifeError as error:
            message = error.message.replace(str(path), "it")
            raise LifeError(error.code, f"{path.name}: {message}") from None

    def _files(self) -> dict[str, Path]:
        shipped = [Path(str(entry)) for entry in resources.files("lifed.patterns").iterdir()]
        own = sorted(self.folder.glob("*")) if self.folder else []
        return {
            path.stem.lower(): path for path in shipped + own if path.suffix.lower() in _SUFFIXES
        }
