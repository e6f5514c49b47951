"""Carrying out a command that changes a game.

A game's state is replaced whole, and only once a command cannot fail, so a refused command changes
nothing. A long command is a generator that yields after each slice of work; whoever drives it
decides on which thread, and when.
"""

from collections.abc import Generator
from dataclasses import replace as with_fields
from typing import Any

from msgspec.structs import asdict, replace

from lifed.base.errors import LifeError
from lifed.engine.board import Board, Progress
from lifed.formats.credits import NO_CREDITS, Credits
from lifed.formats.pattern import Pattern
from lifed.game.cancellation import CancelToken, in_slices
from lifed.game.edits import Edit, EditContext, make_edit, make_long_edit
from lifed.game.game import Game
from lifed.game.history.details import Reversal, pack_detail
from lifed.game.history.detours import Detour, DetourPlayer
from lifed.game.history.going_back import Destination, destination
from lifed.game.history.journal import Author, Entry, Moment, stored_credits
from lifed.game.history.reverting import Reverter
from lifed.game.history.snapshots import Patch
from lifed.game.matches.playing import Change, Context, check_allowed_during, play
from lifed.game.matches.reports import seated
from lifed.game.matches.rulings import Rated
from lifed.game.settings import change_setting, describe_change
from lifed.game.state import describe_board
from lifed.game.submission import Outcome, Submission, Work, check_unlocked
from lifed.game.tasks.attempts import (
    as_stored,
    check_library,
    chosen_task,
    stored_task,
    way_to_judge,
)
from lifed.game.tasks.judging import judge
from lifed.protocol import commands
from lifed.protocol.messages import (
    Checked,
    Event,
    Placed,
    Returned,
    Reverted,
    Role,
    Stepped,
    Transformed,
)

_NO_PATTERN = Pattern()
_WITH_OWN_METHODS = (
    commands.Step,
    commands.Revert,
    commands.Attempt,
    commands.Assign,
    commands.Check,
)


def changes_a_game(kind: type[commands.Command[Any]]) -> bool:
    """Whether `perform` carries out such a command."""
    handlers = (change_setting, destination, make_edit, make_long_edit, play)
    return kind in _WITH_OWN_METHODS or any(kind in each.registry for each in handlers)


def perform(game: Game, submission: Submission) -> Work:
    return _Performance(game, submission).run()


def _are_alike(one: Board, other: Board) -> bool:
    """Whether two boards differ in nothing but their cells."""
    return (one.shape, one.rule) == (other.shape, other.rule)


class _Performance:
    """One command on one game."""

    def __init__(self, game: Game, submission: Submission) -> None:
        self._game = game
        self._submission = submission

    def run(self) -> Work:
        game, submission = self._game, self._submission
        command = submission.command
        if not command.despite_lock:
            check_unlocked(game.state.locked, submission.role)
        if isinstance(command, Rated):
            unrated = tuple(each for each in game.state.unrated if each.id != command.id)
            game.state = replace(game.state, unrated=unrated)
            return Outcome(game.state.result())
        if type(command) in play.registry:
            return self._play(play(command, Context(game.state, game.defaults, submission.player)))
        if not isinstance(command, commands.Assign):  # a class's assignment ends a match
            check_allowed_during(game.state.match, command, submission.role)
        if isinstance(command, commands.Step):
            return (yield from self._step(command.generations, submission.token))
        if isinstance(command, commands.Revert):
            return (yield from self._revert(command))
        if isinstance(command, commands.Attempt | commands.Assign):
            return self._set_task()
        if isinstance(command, commands.Check):
            return (yield from self._check())
        if type(command) in destination.registry:
            return (yield from self._go_back(command))
        if type(command) in change_setting.registry:
            return self._change_setting()
        check_library(game.state.task, command)
        context = EditContext(
            game.state.board,
            game.defaults,
            game.random,
            submission.pattern or _NO_PATTERN,
            submission.rule,
            keeps_rule=submission.role is not Role.HOST or game.state.task is not None,
        )
        if type(command) in make_long_edit.registry:
            work = make_long_edit(command, context)
            edit = yield from in_slices(work, submission.token, submission.budget)
        else:
            edit = submission.budget.run(lambda: make_edit(command, context))
        return self._apply(edit)

    def _play(self, change: Change) -> Outcome:
        game, submission = self._game, self._submission
        command, event = submission.command, None
        if change.edit and change.kind:
            impersonal = with_fields(submission, who=change.who, author=Author())
            _, event = _Performance(game, impersonal)._apply(change.edit, change.kind)
        elif change.edit:
            _, event = self._apply(change.edit)
        elif change.summary:
            event = self._told(change.summary)
        game.state = game.state.with_match(change.match)
        if isinstance(command, commands.Match):  # a lock would keep the players out
            game.state = replace(game.state, locked=False)
        if isinstance(command, commands.Enlist | commands.Move | commands.Ready):
            return Outcome(seated(game.state, submission.player), event)
        return Outcome(game.state.result(), event)

    def _change_setting(self) -> Outcome:
        game = self._game
        before = game.state
        game.state = change_setting(self._submission.command, before)
        summary = describe_change(before, game.state)
        return Outcome(game.state.result(), self._told(summary) if summary else None)

    def _told(self, summary: str) -> Event | None:
        """The event for what leaves no entry. What the daemon does of itself has none."""
        submission = self._submission
        if not submission.who:
            return None
        return Event(
            commands.name_of(type(submission.command)),
            submission.who,
            self._game.state.generation,
            summary,
            identity=submission.author.identity,
            daemon_host=submission.author.is_daemon_host,
        )

    def _step(self, total: int, token: CancelToken) -> Work:
        game = self._game
        done, start = 0, game.state
        while done < total:
            try:
                done += game.advance(total - done)[0]
            except LifeError:  # out of memory, or of coordinates
                if game.state is not start:
                    game.state = replace(
                        start, past=game.history_writer.abandon_since(start, game.state.past)
                    )
                raise
            if done < total:
                yield done, total
                if token.reason:
                    break
        return Outcome(Stepped(**asdict(game.state.result()), completed=done == total))

    def _apply(self, edit: Edit, kind: str | None = None) -> Outcome:
        self._check_shape(edit.board)
        entry = self._next_entry(edit.summary)
        if kind:
            entry = entry._replace(kind=kind)
        if isinstance(self._submission.command, commands.New | commands.Match):
            entry = entry._replace(task=None)
        if edit.detail:
            entry = entry._replace(detail=pack_detail(edit.detail))
        if edit.restart_at is not None:
            credits = entry.id if edit.credits else None
            entry = entry._replace(
                start=edit.restart_at, origin=None, base=entry.id, credits=credits
            )
        event = self._record(entry, edit.board, edit.patch, edit.credits)
        result = self._game.state.result(edit.warnings)
        if edit.region:
            return Outcome(Transformed(**asdict(result), region=edit.region), event)
        return Outcome(Placed(**asdict(result), at=edit.at) if edit.at else result, event)

    def _go_back(self, command: commands.Command[Any]) -> Work:
        game = self._game
        state, last = game.state, game.state.past.last
        goal = destination(command, state, game.history)
        if isinstance(command, commands.Reset) and goal.moment.generation == last.start:
            return (yield from self._drop_run(goal))
        game.going_back_from = state.past
        board = yield from game.history.board_at(goal.moment, state.past, self._submission.token)
        self._check_shape(board)
        reached = game.journal.entry(goal.moment.entry)
        entry = self._next_entry(goal.summary)._replace(
            kind=commands.name_of(type(command)),
            start=goal.moment.generation,
            origin=goal.moment.entry,
            undo=goal.undo,
            redo=goal.redo,
            steps_back=goal.steps_back,
            task=reached.task,
            credits=reached.credits,
        )
        # One person's steps backwards make one entry, as a stroke does.
        follows_on = (last.who, last.start) == (entry.who, state.generation)
        if (
            follows_on
            and last.steps_back
            and entry.steps_back
            and last.id > state.past.horizon.entry
        ):
            entry = entry._replace(id=last.id, generation=last.generation, undo=last.id)
        entry = self._shortened(entry._replace(base=entry.id))
        event = self._record(entry, board, None)
        result = Returned(**asdict(game.state.result()), undo=entry.undo, redo=entry.redo)
        return Outcome(result, event)

    def _drop_run(self, goal: Destination) -> Work:
        """A reset that crosses only steps. They can be taken again, so it needs no entry."""
        game = self._game
        state, last = game.state, game.state.past.last
        event = None
        if state.generation != last.start:
            game.going_back_from = state.past
            start = Moment(last.id, last.start)
            board = yield from game.history.board_at(start, state.past, self._submission.token)
            event = self._told(goal.summary)
            game.drop_run(board)
        elif state.running:
            event = self._told(goal.summary)
        game.state = game.state.with_clock(running=False)
        result = Returned(**asdict(game.state.result()), undo=last.undo, redo=last.redo)
        return Outcome(result, event)

    def _revert(self, command: commands.Revert) -> Work:
        game, submission = self._game, self._submission
        who, author = submission.who, submission.author
        reverter = Reverter(game.journal, game.history, game.state, who, author)
        if reverter.falls_back(command):
            _, event = yield from self._go_back(commands.Undo())
            return Outcome(self._reverted([]), event)
        plan = reverter.plan(command, submission.role)
        board = yield from self._board_after(plan.detour)
        edit = Edit(board, plan.summary, detail=Reversal(plan.listed))
        _, event = self._apply(edit)
        return Outcome(self._reverted(plan.reverted, plan.warnings), event)

    def _reverted(self, entries: list[int], warnings: tuple[str, ...] = ()) -> Reverted:
        game = self._game
        result = game.state.result(warnings)
        return Reverted(**asdict(result), entry=game.state.past.last.id, reverted=entries)

    def _board_after(self, detour: Detour) -> Generator[Progress, None, Board]:
        game, submission = self._game, self._submission
        state = game.state
        if detour.start == state.moment:
            return state.board
        game.going_back_from = state.past
        player = DetourPlayer(game.journal, game.defaults, game.history)
        token, budget = submission.token, submission.budget
        return (yield from player.board_after(detour, state.past, token, budget))

    def _set_task(self) -> Outcome:
        game, submission = self._game, self._submission
        chosen = chosen_task(game.state.task, submission.task, submission.assignment)
        board = submission.budget.run(lambda: chosen.task.board(game.defaults))
        self._check_shape(board)
        verb = "assigned" if isinstance(submission.command, commands.Assign) else "started"
        entry = self._next_entry(f"{verb} the task '{chosen.task.title}'")
        entry = entry._replace(start=0, origin=None, base=entry.id, task=entry.id, credits=None)
        game.defaults.check_disk()  # before the first write: a refusal rolls nothing back
        game.journal.put_task(as_stored(chosen, entry.id))
        event = self._write(entry, board, None)
        assignment = max(game.state.assignment, chosen.assignment)
        game.state = replace(game.state, task=chosen, assignment=assignment, credits=NO_CREDITS)
        return Outcome(game.state.result(), event)

    def _check(self) -> Work:
        game, submission = self._game, self._submission
        present, past = game.state.task, game.state.past
        if present is None or past.last.task is None:
            raise LifeError("not_found", "this board has no task to check: `attempt` sets one")
        detour, warnings = way_to_judge(game.history, past)
        built = yield from self._board_after(detour)
        verdict = yield from in_slices(
            judge(present.task, built), submission.token, submission.budget
        )
        if warnings and not verdict.solved:  # the reason is about a board that they cannot see
            verdict = verdict._replace(reason=f"{verdict.reason} But {warnings[0]}.")
            warnings = ()
        result = Checked(**asdict(game.state.result(warnings)), **verdict._asdict())
        if not verdict.solved:
            return Outcome(result)
        solved = replace(present, solved=True)
        game.journal.put_task(as_stored(solved, past.last.task))
        game.state = replace(game.state, task=solved)
        return Outcome(result, self._told(f"solved the task '{present.task.title}'"))

    def _check_shape(self, board: Board) -> None:
        submission = self._submission
        present = self._game.state.board
        if submission.role is Role.HOST or _are_alike(present, board):
            return
        old, new = describe_board(present), describe_board(board)
        if old == new:
            new = "another rule of that name"
        hint = ": `place` adds a file's cells to this one" if submission.pattern else ""
        raise LifeError("forbidden", f"changing the board from {old} to {new} needs a host{hint}")

    def _shortened(self, entry: Entry) -> Entry:
        """If the entry's origin itself only went back, point past it, so chains stay short."""
        assert entry.origin is not None
        origin = self._game.journal.entry(entry.origin)
        passes_on = (
            origin.base == origin.id and origin.start == entry.start and origin.origin is not None
        )
        return entry._replace(origin=origin.origin) if passes_on else entry

    def _next_entry(self, summary: str) -> Entry:
        """The next entry, filled in as for an edit that does not restart the board."""
        game, submission = self._game, self._submission
        last, generation = game.state.past.last, game.state.generation
        return Entry(
            id=last.id + 1,
            kind=commands.name_of(type(submission.command)),
            who=submission.who,
            time=submission.time,
            summary=summary,
            generation=generation,
            start=generation,
            origin=last.id,
            base=last.base,
            undo=last.id + 1,
            redo=None,
            author=submission.author.key,
            identity=submission.author.identity,
            task=last.task,
            credits=last.credits,
        )

    def _record(
        self, entry: Entry, board: Board, patch: Patch | None, brought: Credits = NO_CREDITS
    ) -> Event:
        game = self._game
        game.defaults.check_disk()
        if brought:
            game.journal.put_credits(entry.id, brought)
        has_same_credits = entry.credits == game.state.past.last.credits
        credits = game.state.credits if has_same_credits else stored_credits(game.journal, entry)
        is_same_task = entry.task == game.state.past.last.task
        task = game.state.task if is_same_task else stored_task(game.journal, entry)
        event = self._write(entry, board, patch)
        game.state = replace(game.state, task=task, credits=credits)
        return event

    def _write(self, entry: Entry, board: Board, patch: Patch | None) -> Event:
        game, submission = self._game, self._submission
        state = game.state
        past = game.history_writer.record(state.past, entry, board, patch)
        running = state.running and entry.base != entry.id
        game.state = replace(state, board=board, past=past, generation=entry.start, running=running)
        if entry.origin is None or not _are_alike(state.board, board):
            game.state = replace(game.state, match=None)
        return Event(
            entry.kind,
            entry.who,
            entry.generation,
            entry.summary,
            entry.id,
            entry.undo,
            entry.redo,
            restarts=entry.origin is None,
            identity=submission.author.identity,
            daemon_host=submission.author.is_daemon_host,
        )
