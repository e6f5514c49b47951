"""Handlers for tasks: setting them, judging them, and the marks."""

from typing import Any

from msgspec.structs import asdict, replace

from lifed.base.errors import LifeError
from lifed.formats.rosters import csv_text
from lifed.game.state import Defaults
from lifed.game.tasks.puzzles import puzzle, puzzles
from lifed.game.tasks.reading import Task, read_task
from lifed.protocol import commands
from lifed.protocol.messages import Checked, Marks, Puzzle, PuzzleList, Reported, Result
from lifed.server.net.enforcing import GiveAssignment
from lifed.server.net.handlers.calls import Call, changes_another_node, handle
from lifed.server.people.decisions import RecordAssignment, RecordMark
from lifed.server.people.keeper import Keeper
from lifed.server.people.roll import Roll
from lifed.store.people import Facts


@handle.register
async def _puzzles(command: commands.Puzzles, call: Call) -> Result:
    listed = [Puzzle(key, task.title, task.text) for key, task in (await call.run(puzzles)).items()]
    return PuzzleList(**asdict(await call.result()), puzzles=listed)


@handle.register
async def _attempt(command: commands.Attempt, call: Call) -> Result:
    task = await call.run(lambda: _task_in(command))
    facts = call.services.roll.facts
    if command.assigned:
        if task:
            raise LifeError("bad_request", "give either a task or `assigned`")
        source = _assigned_source(facts)
        task = await call.run(lambda: read_task(source))
    is_assigned = command.assigned or (task is not None and task.source == facts.task)
    return await call.submit(command, task=task, assignment=facts.assignment if is_assigned else 0)


@handle.register
@changes_another_node
async def _assign(command: commands.Assign, call: Call) -> Result:
    roll, sender = call.services.roll, call.sender
    task = await call.run(lambda: _task_in(command))
    if task is None:
        raise LifeError("bad_request", "give one of `puzzle`, `text` or `data`")
    # A task that is over the limits is refused now, and not by each board in turn.
    await call.run(lambda: task.board(Defaults(limits=call.services.limits)))
    keeper = call.services.keeper
    await keeper.catch_up()
    warnings = _warnings_before_assigning(roll)
    await keeper.change(RecordAssignment(task.source, task.title, sender.name, sender.identity))
    warnings += await call.tell_nodes(GiveAssignment())
    return await call.result(*warnings)


@handle.register
async def _check(command: commands.Check, call: Call) -> Result:
    """A check counts for the person whose own board it is, whoever asks for it."""
    checked = await call.submit(command)
    assert isinstance(checked, Checked)
    record, task = call.services.roll.owner_of(call.game.name), call.game.state.task
    # Another task may have been set since, so a success counts only if the board agrees.
    if record and task and task.assignment and (task.solved or not checked.solved):
        is_own = call.sender.identity == record.identity
        mark = RecordMark(record.identity, task.assignment, checked.solved, checked.cells, is_own)
        warnings = await _keep_mark(mark, call.services.keeper)
        return replace(checked, warnings=(*checked.warnings, *warnings))
    return checked


async def _keep_mark(mark: RecordMark, keeper: Keeper) -> list[str]:
    """The board has been judged by now, so a keeper that is away gives only a warning."""
    try:
        await keeper.change(mark)
    except LifeError as error:
        if error.code != "unavailable":
            raise
        return [f"this may not be in the marks, so check again later ({error.message})"]
    return await keeper.try_to_catch_up()  # for the wall


@handle.register
async def _report(command: commands.Report, call: Call) -> Result:
    roll = call.services.roll
    warnings = await call.services.keeper.try_to_catch_up()
    _assigned_source(roll.facts)  # without one there is nothing to report
    title = roll.facts.title
    people = [
        Marks(record.name, score.solved, score.cells, score.attempts, record.identity)
        for record in roll.players
        for score in [roll.score_of(record)]
    ]
    rows = [
        (each.name, "yes" if each.solved else "no", each.cells, each.attempts) for each in people
    ]
    csv = csv_text([("name", "solved", "cells", "attempts"), *rows])
    return Reported(**asdict(await call.result(*warnings)), task=title, people=people, csv=csv)


def _warnings_before_assigning(roll: Roll) -> list[str]:
    if not roll.players:
        return ["nobody has been invited yet: they will get it when they are"]
    solvers = [each.name for each in roll.players if roll.score_of(each).solved]
    if not solvers:
        return []
    return [f"this ends the marks for '{roll.facts.title}', solved by: {', '.join(solvers)}"]


def _task_in(command: commands.WithTask[Any]) -> Task | None:
    given = [each for each in (command.puzzle, command.text, command.data) if each is not None]
    if len(given) > 1:
        raise LifeError("bad_request", "give only one of `puzzle`, `text` or `data`")
    if command.puzzle is not None:
        return puzzle(str(command.puzzle))
    return read_task(command.content) if given else None


def _assigned_source(facts: Facts) -> str:
    if facts.task is None:
        raise LifeError("not_found", "no task has been assigned yet")
    return facts.task
