"""The web page's files. They hold nothing of any game, so they need no token."""

from collections.abc import Iterator
from functools import cache
from importlib import resources
from importlib.resources.abc import Traversable
from pathlib import PurePath
from types import MappingProxyType

_TYPES = MappingProxyType(
    {".html": "text/html", ".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}
)
_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
    "base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
    "require-trusted-types-for 'script'"
)

INDEX = "/web/index.html"


@cache
def _files() -> MappingProxyType[str, bytes]:
    return MappingProxyType(dict(_files_in(resources.files("lifed") / "web", "/web")))


def _files_in(folder: Traversable, path: str) -> Iterator[tuple[str, bytes]]:
    for entry in folder.iterdir():
        if entry.is_dir():
            yield from _files_in(entry, f"{path}/{entry.name}")
        elif PurePath(entry.name).suffix in _TYPES:
            yield f"{path}/{entry.name}", entry.read_bytes()


def file_at(path: str) -> tuple[bytes, dict[str, str]] | None:
    """Its content and headers."""
    if not path.startswith("/web/") or path not in _files():
        return None
    return _files()[path], {
        "Content-Type": f"{_TYPES[PurePath(path).suffix]}; charset=utf-8",
        "Content-Security-Policy": _POLICY,
        "Referrer-Policy": "no-referrer",
        "X-Content-Type-Options": "nosniff",
        "Cache-Control": "no-store",  # the first address may hold a token
    }
