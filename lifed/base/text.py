"""Other people's text, made safe for a terminal or a log."""

import unicodedata

# Control characters, format characters (bidi overrides among them), surrogates and line breaks.
_UNSAFE_CATEGORIES = frozenset({"Cc", "Cf", "Cs", "Zl", "Zp"})


def plain(text: str) -> str:
    """One line that can only ever be displayed."""
    if text.isascii() and text.isprintable():
        return text
    return "".join(
        (" " if char.isspace() else "?")
        if unicodedata.category(char) in _UNSAFE_CATEGORIES
        else char
        for char in text
    )


def quoted(text: str, longest: int = 40) -> str:
    """A piece of input as an error message shows it."""
    return f"'{plain(text[:longest])}{'...' if len(text) > longest else ''}'"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
