"""The one exception that crosses the wire."""

from typing import Literal

Code = Literal[
    "bad_request",
    "unknown_command",
    "not_found",
    "out_of_bounds",
    "bad_pattern",
    "bad_rule",
    "unsupported",
    "too_big",
    "forbidden",
    "rate_limited",
    "conflict",
    "cancelled",
    "storage",
    "unavailable",
    "internal",
]


class LifeError(Exception):
    """A refusal: nothing changed. `code` is for programs, `message` for people."""

    def __init__(self, code: Code, message: str) -> None:
        super().__init__(code, message)
        self.code = code
        self.message = message

    def __str__(self) -> str:
        return self.message
