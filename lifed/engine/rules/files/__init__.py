"""Golly's .rule files, which are someone else's input."""

from lifed.engine.rules.files.reading import read_rule
from lifed.engine.rules.files.sections import MAX_RULE_BYTES

__all__ = ["MAX_RULE_BYTES", "read_rule"]
