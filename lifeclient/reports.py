"""Results as text for people. Whatever came from the daemon passes through `plain`."""

import json

import msgspec

from lifed.protocol import messages
from lifed.protocol.messages import Frame, Result
from lifed.protocol.text import plain


def as_json(message: msgspec.Struct) -> str:
    """ASCII only, so that it is as safe in a terminal as in a pipe."""
    return json.dumps(msgspec.to_builtins(message))


def as_text(result: Result | Frame) -> str:
    return "".join(f"{plain(line)}\n" for line in _lines(result))


def _lines(result: Result | Frame) -> list[str]:
    summary = f"generation {result.generation} population {result.population}"
    match result:
        case Frame():
            return [summary, *result.grid, ""]
        case messages.Viewed():
            return result.grid
        case messages.Exported():
            return result.text.splitlines()
        case messages.Placed(at=(row, col)):
            return [f"{summary} at {row} {col}"]
        case messages.Stepped(completed=False):
            return [f"{summary} (ended early)"]
        case messages.Inspected():
            facts = {"name": result.name, "rows": result.rows, "cols": result.cols}
            return [
                *_facts(facts | {"rule": result.rule, "cells": len(result.cells)}),
                *result.comments,
            ]
    if type(result) in (Result, messages.Stepped):
        return [summary]
    return _facts(msgspec.to_builtins(result) | {"warnings": None})


def _facts(facts: dict[str, object]) -> list[str]:
    return [f"{name} {_value(value)}" for name, value in facts.items() if value is not None]


def _value(value: object) -> str:
    if isinstance(value, dict):
        return ", ".join(_facts(value))
    if isinstance(value, list | tuple):
        return " ".join(map(_value, value))
    if isinstance(value, bool):
        return "yes" if value else "no"
    return str(value)
