"""Rules: which cells live in the next generation."""

from dataclasses import dataclass

from lifed.protocol.errors import LifeError
from lifed.protocol.text import quoted


@dataclass(frozen=True)
class Rule:
    name: str


LIFE = Rule("B3/S23")


def parse_rule(text: str) -> Rule:
    if text.upper() != LIFE.name:
        raise LifeError("unsupported", f"the rule {quoted(text)} is not supported: use B3/S23")
    return LIFE
