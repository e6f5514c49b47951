"""Patterns by name. A name is looked up in a folder's listing, and never becomes a path."""

from lifed.formats.library.library import Library

__all__ = ["Library"]
