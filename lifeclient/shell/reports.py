"""Results as text for people. Whatever came from the daemon passes through `plain`."""

import json
import math
import sys
import time
from collections import Counter
from collections.abc import Sequence

import msgspec

from lifeclient.shell import class_reports, lobby_reports, match_reports, node_reports
from lifeclient.shell.tables import table
from lifed.base.geometry import DEAD, LIVE
from lifed.base.text import counted, plain
from lifed.console.states import has_states, printed_states
from lifed.protocol import messages
from lifed.protocol.messages import Frame, Notice, Result, Role

_ABOUT_PEOPLE = (
    "mute",
    "dismiss",
    "remove",
    "spotlight",
    "check",
    "gone",
    "back",
)  # kinds with no generation
_MOST_LISTED_STATES = 32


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
            return [summary, *_picture(result), ""]
        case messages.Replayed():
            scores = " to ".join(map(str, result.scores))
            return [*_picture(result), f"generation {result.generation} scores {scores}"]
        case messages.Seated():
            return match_reports.seat_lines(result)
        case messages.Ranked(people=[], bots=[]):
            return ["nobody has a rating yet: it takes a standard match between two people"]
        case messages.Ranked():
            lists = {"name": result.people, "bot": result.bots}
            ladders = [
                match_reports.ladder_rows(each, name) for name, each in lists.items() if each
            ]
            return table([row for ladder in ladders for row in ladder])
        case messages.LobbyListing():
            return lobby_reports.lobby_lines(result)
        case messages.MatchList(matches=[]):
            return ["no finished matches"]
        case messages.MatchList(matches=matches):
            more = [f"for older ones, add --before {matches[-1].id}"] if result.more else []
            return [*table(lobby_reports.match_rows(matches)), *more]
        case messages.Transcribed():
            return lobby_reports.transcript_lines(result)
        case messages.Reviewed():
            return table(lobby_reports.review_rows(result.rounds))
        case messages.Profiled():
            return lobby_reports.profile_lines(result)
        case messages.DailyPuzzle():
            return lobby_reports.daily_lines(result)
        case messages.Challenged():
            return [result.url]
        case messages.NodeList() | messages.Relocated() | messages.Emptied():
            return node_reports.lines(result)
        case messages.Worked(mark=mark):
            heading = f"{mark.name}, {result.title}: {class_reports.mark_text(mark)}"
            return [heading, *_picture(result)]
        case messages.Viewed():
            return _picture(result)
        case messages.Exported():
            return result.text.splitlines()
        case messages.Placed(at=(row, col)):
            return [f"{summary} at {row} {col}"]
        case messages.Stepped(completed=False):
            return [f"{summary} (ended early)"]
        case messages.Listed():
            return _listings(result)
        case messages.Transformed():
            return [f"{summary} now at {_value(msgspec.to_builtins(result.region))}"]
        case messages.Censused():
            return _census(result)
        case messages.Outcomes(tried=1):
            return [result.outcomes[0].summary if result.outcomes else result.summary]
        case messages.Outcomes():
            return [result.summary, *table(list(map(_collision_row, result.outcomes)))]
        case messages.Origin() | messages.Parent():  # a file, with the summary as its comment
            return [f"#C {result.summary}", *result.text.splitlines()]
        case messages.Series():
            rows = enumerate(result.populations, result.generation)
            return ["generation,population", *(f"{age},{count}" for age, count in rows)]
        case messages.Credits():
            facts = _facts({"name": result.name, "discoverer": result.discoverer})
            return [*facts, *result.comments] or ["this board has no name or comments"]
        case messages.Entries():
            return [entry_line(entry) for entry in result.entries]
        case messages.Games():
            more = [f"for more, add --after {result.games[-1].name}"] if result.more else []
            return [*map(game_line, result.games), *more]
        case messages.Present():
            return [*_people(result.people), *map(removal_line, result.removed)]
        case messages.Started():
            return [f"the match is in the game {result.game}"]
        case messages.StampList():
            return table(match_reports.stamp_rows(result.stamps))
        case messages.Shared(links=links):
            return [*_qr_lines(links[0].qr), *(link.url for link in links)]
        case messages.Invited(rows=[*_]):
            return class_reports.preview_lines(result)
        case messages.Invited():
            return _invitations(result)
        case messages.Purged(deleted=deleted):
            return [" ".join([f"deleted {counted(len(deleted), 'game')}", *deleted])]
        case messages.Reverted(reverted=reverted):
            taken = f"reverted {_value(reverted)}" if reverted else "went back"
            return [f"{summary} {taken}, as entry {result.entry}"]
        case messages.Tiles():
            return _wall(result)
        case messages.PuzzleList():
            return table(
                [[each.key, each.title, "solved" * each.solved] for each in result.puzzles]
            )
        case messages.Checked():
            return [class_reports.verdict(result, "Not solved", "`reset` does that")]
        case messages.Reported():
            return class_reports.report_lines(result)
        case messages.Graded():
            return class_reports.gradebook_lines(result)
        case messages.AssignmentList():
            return class_reports.assignment_lines(result.assignments, result.marks)
        case messages.Status():
            match_lines = match_reports.match_lines(result.match) if result.match else []
            return [*_status(result), *match_lines]
        case messages.Explained():
            return [explanation(result)]
        case messages.Identified():
            return _identified(result)
        case messages.Inspected():
            return _inspected(result)
    if type(result) in (Result, messages.Stepped, messages.Returned):
        return [summary]
    return _facts(msgspec.to_builtins(result) | {"warnings": None})


def _listings(listed: messages.Listed) -> list[str]:
    lines = [f"{folder}/" for folder in listed.folders]
    for each in listed.patterns:
        lines.append(f"{each.key:22} {each.name:22} {', '.join(each.facts)}".rstrip())
    if listed.total is not None:
        lines.append(f"{len(listed.patterns):,} of {counted(listed.total, 'pattern')}")
    return lines


def _inspected(pattern: messages.Inspected) -> list[str]:
    facts: dict[str, object] = {"name": pattern.name, "discoverer": pattern.discoverer}
    facts |= {"rows": pattern.rows, "cols": pattern.cols, "offset": pattern.offset}
    facts |= {"rule": pattern.rule, "cells": len(pattern.cells)}
    choices = [
        f"pattern {index}: {each.name or '-'}, {each.rows} by {each.cols}, "
        f"{counted(each.population, 'cell')}"
        for index, each in enumerate(pattern.patterns or (), 1)
    ]
    return [*_facts(facts), *_counts_by_state(pattern.states or []), *pattern.comments, *choices]


def _census(census: messages.Censused) -> list[str]:
    searched = counted(census.searched, "generation")
    if census.kind == "growing":
        return [f"still growing after {searched}"]
    if census.since is None:
        return [f"not settled yet after {searched}"]
    if not census.objects:
        return [f"dies out at generation {census.since}"]
    total = sum(line.count for line in census.objects)
    rows = [[str(line.count), line.name or "-", line.apgcode] for line in census.objects]
    return [f"settles at generation {census.since} into {counted(total, 'object')}", *table(rows)]


def _collision_row(collision: messages.Collision) -> list[str]:
    """The options that `place` needs for it, and what happens."""
    given = {"rotate": collision.rotate, "flip": collision.flip, "advance": collision.advance}
    options = [f"--{name} {value}" for name, value in given.items() if value]
    return [" ".join([f"--at {_value(collision.at)}", *options]), collision.summary]


def _picture(view: Frame | messages.Viewed) -> list[str]:
    return view.grid if view.states is None else printed_states(view.states)


def state_label(state: int, names: Sequence[str] = ()) -> str:
    """A state's number, and its name if it has one."""
    name = names[state] if state < len(names) else ""
    return f"{state} ({name})" if name and name != str(state) else str(state)


def _status(status: messages.Status) -> list[str]:
    told_otherwise = ["warnings", "palette", "state_names", "hexagonal", "match"]
    facts = msgspec.to_builtins(status) | dict.fromkeys(told_otherwise)
    if status.stride == 1:
        del facts["stride"]
    if task := status.task:
        del facts["task"]  # so that it comes last, beside its own facts
        facts |= {"task": task.title} | msgspec.to_builtins(task) | {"title": None}
    if not has_states(status.palette):
        return _facts(facts)
    lines = _facts(facts | {"states": len(status.palette)})
    if len(status.palette) <= _MOST_LISTED_STATES:
        for state, colour in enumerate(status.palette):
            lines.append(f"state {state_label(state, status.state_names)} {colour}")
    return lines


def _counts_by_state(states: list[int]) -> list[str]:
    counts = sorted(Counter(states).items())
    return [f"state {state}: {counted(count, 'cell')}" for state, count in counts]


def _people(people: list[messages.Person]) -> list[str]:
    return [
        f"{each.id:4} {_standing(each):7}{match_reports.labelled(each.name, each.bot)}"
        for each in people
    ]


def removal_line(person: messages.Removed) -> str:
    until = time.strftime("%H:%M", time.localtime(person.until))
    return f"removed until {until}: {person.name}"


def _standing(person: messages.Person) -> str:
    """It stands before the name, where no choice of name can imitate it."""
    if person.muted:
        return "muted"
    if person.role is Role.HOST and not person.daemon_host:
        return "owner"
    return person.role


def _invitations(invited: messages.Invited) -> list[str]:
    rows = [
        [each.name, "muted" if each.muted else each.role, each.game, each.url]
        for each in invited.invitations
    ]
    lines = []
    for each, line in zip(invited.invitations, table(rows), strict=True):
        lines += [line, *(_qr_lines(each.qr) if each.qr else [])]
    return lines or ["nobody has been invited"]


def _wall(wall: messages.Tiles) -> list[str]:
    rows = [["game", "owner", "generation", "population", "clock", "task", "here"]]
    for tile in wall.tiles:
        rows.append(
            [
                tile.name
                + (" (spotlight)" if tile.name == wall.spotlight else " (private)" * tile.private),
                (tile.owner or "-") + (" (muted)" if tile.muted else ""),
                str(tile.generation),
                str(tile.population),
                _clock_of(tile),
                f"{'solved' if tile.solved else 'unsolved'}: {tile.task}" if tile.task else "-",
                ", ".join(tile.people) or "-",
            ]
        )
    lines = table(rows)
    if len(wall.tiles) < wall.total:
        lines.append(f"{len(wall.tiles):,} of {wall.total:,} games")
    if wall.students:
        lines.append(f"the latest assignment: solved by {wall.solved} of {wall.students}")
    return lines


def _clock_of(tile: messages.Tile) -> str:
    if tile.match and tile.match.phase != "over":
        return match_reports.describe_listing(tile.match)
    return "running" if tile.running else "stopped"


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
    who = entry.who or "The game"
    if isinstance(entry, messages.Event) and entry.kind == "say":
        return f"{who} says{', as host' if entry.daemon_host else ''}: {entry.summary}"
    if entry.kind in ("round", "over"):  # their summary is a whole clause
        return entry.summary[:1].upper() + entry.summary[1:]
    if isinstance(entry, messages.Event) and entry.kind == "challenge":
        return f"{who} {entry.summary}, in {entry.game}"
    if entry.kind in (*_ABOUT_PEOPLE, "compiling"):
        return f"{who} {entry.summary}"
    return f"{who} {entry.summary} at generation {entry.generation:,}"


def game_line(game: messages.GameListing) -> str:
    facts = (
        f"generation {game.generation} population {game.population} "
        f"{'running' if game.running else 'stopped'}, {counted(game.viewers, 'viewer')}"
    )
    parts = [
        game.problem or facts,
        match_reports.describe_listing(game.match) if game.match else None,
        f"owned by {game.owner}" if game.owner else None,
        f"at {game.node}" if game.node else None,
        f"{_size(game.memory)} in memory" if game.memory else None,
        f"{_size(game.disk)} on disk" if game.disk else None,
    ]
    return f"{game.name:16} {', '.join(filter(None, parts))}"


def _size(nbytes: int) -> str:
    if nbytes < 2**20:
        return f"{math.ceil(nbytes / 2**10):,} KiB"
    return f"{nbytes / 2**20:,.1f} MiB"


def explanation(cell: messages.Explained, state_names: Sequence[str] = ()) -> str:
    state = "Live" if cell.alive else "Dead"
    if cell.state is not None:
        state = f"State {state_label(cell.state, state_names)}"
    return f"{state} with {counted(cell.neighbours, 'neighbour')}, so it {cell.reason}"


def _identified(found: messages.Identified) -> list[str]:
    """Scripts read the first line of what repeats, so it is no sentence."""
    facts = [f"{label} {text}" for label, text in found.facts if label != "apgcode"]
    facts = facts if sys.stdout.isatty() else []  # a script expects one line
    if found.since is None or not found.period:
        return [found.summary, *facts]
    down, across = found.displacement or (0, 0)
    parts = [
        found.kind,
        f"period {found.period}" if found.period > 1 else None,
        f"displacement {down} {across}" if down or across else None,
        f"from generation {found.since}",
        found.apgcode,
    ]
    return [", ".join(filter(None, parts)), *facts]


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
