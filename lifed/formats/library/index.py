"""Finding the library's files by key, by folder and by their facts."""

import difflib
import re
from collections import defaultdict

from lifed.base.errors import LifeError
from lifed.base.text import quoted
from lifed.formats.library.listings import listing_of
from lifed.formats.library.scanning import PatternFile, Scan
from lifed.protocol.messages import Listing, best_matches, has_words, words_in

_MOST_CHOICES_NAMED = 5


def _bare(name: str) -> str:
    return re.sub(r"[\s_'-]", "", name.lower())


class Index:
    """The shipped files under the user's own, as they were at one time.

    Any thread may use it. A file is read only when it is first listed, and two threads that do so
    together store equal listings.
    """

    def __init__(self, shipped: Scan, own: Scan | None, earlier: "Index | None" = None) -> None:
        """The listings of files that have not changed are taken over from `earlier`."""
        own_files = own.files if own else []
        hidden = {_bare(file.key) for file in own_files}
        files = [file for file in shipped.files if _bare(file.key) not in hidden] + own_files
        self.warnings = own.warnings if own else ()
        self.shipped = frozenset(shipped.files)
        # One pattern may be there in several formats. The last by name stands for them.
        self._by_key = {file.key: file for file in files}
        self._by_bare_key = {_bare(file.key): file for file in files}
        self._files = sorted(self._by_key.values(), key=_order)
        self._by_bare_stem: defaultdict[str, list[PatternFile]] = defaultdict(list)
        self._subfolders: defaultdict[str, set[str]] = defaultdict(set, {"": set()})
        for file in self._files:
            folder, _, stem = file.key.rpartition("/")
            self._by_bare_stem[_bare(stem)].append(file)
            self._add_folder(folder)
        known = earlier._listings if earlier else {}
        self._listings: dict[PatternFile, tuple[Listing, str]] = {
            file: known[file] for file in self._files if file in known
        }

    def find(self, key: str) -> PatternFile | None:
        """A key may leave out its folders, if that leaves no doubt."""
        if file := self._by_key.get(key) or self._by_bare_key.get(_bare(key)):
            return file
        files = self._by_bare_stem.get(_bare(key), [])
        if len(files) > 1:
            choices = ", ".join(quoted(file.key, 256) for file in files[:_MOST_CHOICES_NAMED])
            raise LifeError(
                "bad_request",
                f"{len(files):,} patterns are named {quoted(key)}: give a whole key ({choices})",
            )
        return files[0] if files else None

    def closest_key(self, key: str) -> str | None:
        stem = _bare(key.rpartition("/")[2])
        close = difflib.get_close_matches(stem, self._by_bare_stem, 1)
        return self._by_bare_stem[close[0]][0].key if close else None

    def search(self, query: str = "", folder: str | None = None) -> list[Listing]:
        """Without a query, a folder's own patterns; with one, also those below it."""
        files, words = self._files, words_in(query)
        if folder is not None:
            self._check_folder(folder)
            if not words:
                files = [file for file in files if file.key.rpartition("/")[0] == folder]
            elif folder:
                files = [file for file in files if file.key.startswith(f"{folder}/")]
        listed = map(self._listing, files)
        return best_matches([listing for listing, text in listed if has_words(text, words)], query)

    def folders_in(self, folder: str) -> tuple[str, ...]:
        """Those just below a folder that hold any pattern, however deep."""
        self._check_folder(folder)
        return tuple(sorted(self._subfolders[folder], key=str.casefold))

    def _check_folder(self, folder: str) -> None:
        if folder not in self._subfolders:
            raise LifeError("not_found", f"the library has no folder named {quoted(folder)}")

    def _add_folder(self, folder: str) -> None:
        if folder not in self._subfolders:
            parent = folder.rpartition("/")[0]
            self._add_folder(parent)
            self._subfolders[parent].add(folder)
            self._subfolders[folder] = set()

    def _listing(self, file: PatternFile) -> tuple[Listing, str]:
        """Its listing, and that listing's `search_text`."""
        if file not in self._listings:
            listing = listing_of(file.key, file.path)
            self._listings[file] = listing, listing.search_text
        return self._listings[file]


def _order(file: PatternFile) -> tuple[str, str]:
    folder, _, stem = file.key.rpartition("/")
    return folder.casefold(), _bare(stem)
