"""Results as text for people. Whatever came from the daemon passes through `plain`."""

import json
import sys
import time

import msgspec

from lifed.base.geometry import DEAD, LIVE
from lifed.base.text import counted, plain
from lifed.protocol import messages
from lifed.protocol.messages import Frame, Notice, Result


def as_json(message: msgspec.Struct) -> str:
    """ASCII only, so that it is as safe in a terminal as in a pipe."""
    return json.dumps(msgspec.to_builtins(message))


def as_text(result: Result | Notice) -> str:
    return "".join(f"{plain(line)}\n" for line in _lines(result))


def _lines(result: Result | Notice) -> list[str]:
    if isinstance(result, messages.Event):
        return [describe_event(result)]
    if isinstance(result, messages.People):
        return _people(result.people)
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
        case messages.Listed():
            return [
                f"{each.key:22} {each.name:22} {', '.join(each.facts)}".rstrip()
                for each in result.patterns
            ]
        case messages.Entries():
            return [entry_line(entry) for entry in result.entries]
        case messages.Games():
            return [game_line(game) for game in result.games]
        case messages.Present():
            return _people(result.people)
        case messages.Shared(links=links):
            return [*_qr_lines(links[0].qr), *(link.url for link in links)]
        case messages.Explained():
            return [explanation(result)]
        case messages.Identified():
            return [describe_identified(result)]
        case messages.Inspected():
            facts = {"name": result.name, "rows": result.rows, "cols": result.cols}
            return [
                *_facts(facts | {"rule": result.rule, "cells": len(result.cells)}),
                *result.comments,
            ]
    if type(result) in (Result, messages.Stepped, messages.Returned):
        return [summary]
    return _facts(msgspec.to_builtins(result) | {"warnings": None})


def _people(people: list[messages.Person]) -> list[str]:
    return [f"{person.id:4} {person.role:7}{person.name}" for person in people]


def _qr_lines(grid: list[str]) -> list[str]:
    """Two rows a line, inside a margin. The light squares are drawn, as a dark terminal needs."""
    if not (sys.stdout.isatty() and sys.stdout.encoding.lower().startswith("utf")):
        return []
    margin = DEAD * (len(grid) + 2)
    rows = [margin, *(f"{DEAD}{row}{DEAD}" for row in grid), margin, margin]
    shapes = {DEAD + DEAD: "█", DEAD + LIVE: "▀", LIVE + DEAD: "▄", LIVE + LIVE: " "}
    return [
        "".join(shapes.get(upper + lower, " ") for upper, lower in zip(*pair, strict=False))
        for pair in zip(rows[::2], rows[1::2], strict=False)
    ]


def entry_line(entry: messages.HistoryEntry) -> str:
    when = time.strftime("%Y-%m-%d %H:%M:%S", time.localtime(entry.time))
    return f"{entry.entry:4}  {when}  {describe_event(entry)}"


def describe_event(entry: messages.HistoryEntry | messages.Event) -> str:
    return f"{entry.who or 'The game'} {entry.summary} at generation {entry.generation:,}"


def game_line(game: messages.GameListing) -> str:
    facts = (
        f"generation {game.generation} population {game.population} "
        f"{'running' if game.running else 'stopped'}, {counted(game.viewers, 'viewer')}"
    )
    return f"{game.name:16} {game.problem or facts}"


def explanation(cell: messages.Explained) -> str:
    state = "Live" if cell.alive else "Dead"
    return f"{state} with {counted(cell.neighbours, 'neighbour')}, so it {cell.reason}"


def describe_identified(found: messages.Identified) -> str:
    if found.since is None:
        return f"nothing repeated within {counted(found.searched, 'generation')}"
    if not found.period:
        return f"dies out at generation {found.since}"
    down, across = found.displacement or (0, 0)
    parts = [
        found.kind,
        f"period {found.period}" if found.period > 1 else None,
        f"displacement {down} {across}" if down or across else None,
        f"from generation {found.since}",
        found.apgcode,
    ]
    return ", ".join(filter(None, parts))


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
