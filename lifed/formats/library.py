"""Patterns by name. A name is looked up in a folder's listing, and never becomes a path."""

import difflib
import re
from dataclasses import dataclass
from importlib import resources
from pathlib import Path

from lifed.base.errors import LifeError
from lifed.base.limits import NAMED_RULES
from lifed.base.text import quoted
from lifed.console.files import read_file
from lifed.engine.rules.book import RuleBook
from lifed.formats import apgcode
from lifed.formats.pattern import Pattern
from lifed.formats.reading import read_pattern
from lifed.formats.rule_finder import NO_RULE_FILES
from lifed.formats.soups import soup_named
from lifed.protocol.messages import Listing, best_matches

_FILE_NAME = re.compile(r"([^.].*?)\.(txt|rle|cells|lif|life|mcl?)(\.gz)?", re.IGNORECASE)
_SOUP = "soup:"
_HEAD_BYTES = 8192  # a listing reads no further into a file
_RULE_LINE = re.compile(
    r"^(?:x *=.*?rule *=|#(?:GOLLY|RULE|R) |[#!] *rule:) *([^\s:]+)", re.MULTILINE | re.IGNORECASE
)
_SPELLINGS_OF_LIFE = ("b3/s23", "b3s23", "b3/23", "23/3", "s23/b3", "s23b3", "life", "conway")


def _bare(name: str) -> str:
    return re.sub(r"[\s_'-]", "", name.lower())


@dataclass(frozen=True)
class Library:
    """The patterns that ship with lifed, under those in the user's `folder`."""

    folder: Path | None = None
    rules: RuleBook = NO_RULE_FILES

    def get(self, key: str, rules: RuleBook | None = None) -> Pattern:
        """The pattern, whose rule is looked up in `rules`, or else in the library's own."""
        if key.startswith(_SOUP):
            return soup_named(key.removeprefix(_SOUP))
        files = self._files()
        if _bare(key) not in files:
            if apgcode.CODE.fullmatch(key):
                return apgcode.read([key])
            close = [files[name][0] for name in difflib.get_close_matches(_bare(key), files, 1)]
            hint = f": did you mean {close[0]}?" if close else ""
            raise LifeError("not_found", f"there is no pattern named {quoted(key)}{hint}")
        _, path = files[_bare(key)]
        try:
            return read_pattern(read_file(path), rules=rules or self.rules)
        except LifeError as error:
            message = error.message.replace(str(path), "it")
            raise LifeError(error.code, f"{path.name}: {message}") from None

    def search(self, query: str = "") -> list[Listing]:
        listings = [_listing(*found) for _, found in sorted(self._files().items())]
        return best_matches(listings, query)

    def _files(self) -> dict[str, tuple[str, Path]]:
        shipped = [Path(str(entry)) for entry in resources.files("lifed.patterns").iterdir()]
        own = sorted(self.folder.glob("*")) if self.folder else []
        named = ((_FILE_NAME.fullmatch(path.name), path) for path in shipped + own)
        return {_bare(name[1]): (name[1], path) for name, path in named if name and path.is_file()}


def _listing(key: str, path: Path) -> Listing:
    try:
        with path.open("rb") as file:
            head = file.read(_HEAD_BYTES).decode("utf-8-sig", "replace")
    except OSError:
        head = ""  # placing it will say what is wrong

    def fact(label: str, tag: str = "") -> str | None:
        lead = rf"[#!]C? *{label}:" + (f"|#{tag} " if tag else "")
        match = re.search(rf"^(?:{lead}) *(\S[^\r\n]*)", head, re.MULTILINE | re.IGNORECASE)
        return match[1].strip()[:80] if match else None

    period = fact("period") or ""
    return Listing(
        key=key,
        name=fact("name", "N") or key,
        kind=fact("kind"),
        period=int(period) if period.isdecimal() else None,
        speed=fact("speed"),
        discoverer=fact("author", "O"),
        rule=_rule_in(head),
    )


def _rule_in(head: str) -> str | None:
    """The rule that a file names, by its familiar name if it has one; None for Life.

    It is not parsed, since a listing should not wait for rule tables.
    """
    spellings = (match[1].rstrip(",;") for match in _RULE_LINE.finditer(head))
    # In RLE, a line such as `#R -5 -5` is a position.
    spelling = next((each for each in spellings if each.strip("-0123456789")), "life")
    if spelling.lower() in _SPELLINGS_OF_LIFE:
        return None
    titles = (title for title, each in NAMED_RULES if each.lower() == spelling.lower())
    return next(titles, spelling[:80])
