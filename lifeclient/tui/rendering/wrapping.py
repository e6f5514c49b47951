"""Fitting text to columns, where a character may take two."""

from prompt_toolkit.utils import get_cwidth


def clipped(text: str, columns: int) -> str:
    """As much of the start as fits."""
    used = 0
    for length, char in enumerate(text):
        used += get_cwidth(char)
        if used > columns:
            return text[:length]
    return text


def padded(text: str, columns: int) -> str:
    """Exactly so many columns."""
    start = clipped(text, columns)
    return start + " " * (columns - get_cwidth(start))


def wrapped(text: str, columns: int) -> list[str]:
    """Rows that break at spaces, where there are any."""
    rows = []
    while text := text.strip():
        row = clipped(text, columns) or text[0]
        if row != text and text[len(row)] != " ":
            row = row.rpartition(" ")[0] or row
        rows.append(row)
        text = text[len(row) :]
    return rows
