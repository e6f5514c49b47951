"""The pattern library, as a list of one folder at a time."""

from collections import Counter
from collections.abc import Callable
from functools import partial

from lifeclient.tui.model.dialogs import Choice, Picker
from lifed.base.text import counted
from lifed.protocol.messages import Listing, best_matches

_SOUP = "soup:"
_LABEL = "Search (or soup:NAME):"
_NAME_COLUMNS = 24


class Library(Picker):
    """Shows a folder, or what a search finds in and below it. The model owns it."""

    def __init__(self, take: Callable[[str], None], reopen: Callable[["Library"], None]) -> None:
        """`take` gets a pattern's key. `reopen` is called when Enter has chosen a folder."""
        super().__init__("Library: Enter picks up, Tab reads", label=_LABEL)
        self._take, self._reopen = take, reopen
        self._listings: list[Listing] = []
        self._folder = ""
        self._found: dict[str, list[Choice]] = {}  # by query: each redraw asks several times

    def fill(self, listings: list[Listing]) -> None:
        self._listings, self.choices, self._found = listings, [], {}

    @property
    def matches(self) -> list[Choice]:
        query = self.query.strip()
        if query not in self._found:
            self._found = {query: self._search(query) if query else self._contents()}
        return self._found[query]

    def _search(self, query: str) -> list[Choice]:
        if query.startswith(_SOUP):
            return [Choice(f"Pick up {query}", partial(self._take, query))]
        patterns = map(self._pattern_choice, best_matches(self._within(), query))
        start = query.lower()
        folders = (each for each in self._subfolders() if each.text.lower().startswith(start))
        return [*folders, *patterns] if query.endswith("/") else [*patterns, *folders]

    def _contents(self) -> list[Choice]:
        here = [
            self._pattern_choice(each) for each in self._listings if each.folder == self._folder
        ]
        if not self._folder:
            return [*self._subfolders(), *here]
        above = Choice("../", partial(self._open, self._folder.rpartition("/")[0]), "bold")
        return [above, *self._subfolders(), *here]

    @property
    def _prefix(self) -> str:
        return f"{self._folder}/" if self._folder else ""

    def _within(self) -> list[Listing]:
        prefix = self._prefix
        return [each for each in self._listings if f"{each.folder}/".startswith(prefix)]

    def _subfolders(self) -> list[Choice]:
        prefix = self._prefix
        below = (each.folder for each in self._within() if each.folder != self._folder)
        counts = Counter(folder.removeprefix(prefix).partition("/")[0] for folder in below)
        return [
            Choice(
                f"{name + '/':{_NAME_COLUMNS}} {counted(counts[name], 'pattern')}",
                partial(self._open, prefix + name),
                "bold",
            )
            for name in sorted(counts, key=str.lower)
        ]

    def _pattern_choice(self, listing: Listing) -> Choice:
        text = f"{listing.name:{_NAME_COLUMNS}} {listing.kind or listing.folder or listing.key}"
        return Choice(text, partial(self._take, listing.key), listing=listing)

    def _open(self, folder: str) -> None:
        self._folder, self._found = folder, {}
        self.label = f"Search in {folder}:" if folder else _LABEL
        self.search("")
        self._reopen(self)
