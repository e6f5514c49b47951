"""What the daemon itself does to a game that it has just opened."""

import logging
import time
from contextlib import suppress

from msgspec.structs import replace

from lifed.base.errors import LifeError
from lifed.game.cancellation import Reason
from lifed.game.history.journal import Author
from lifed.game.submission import Submission
from lifed.game.tasks.reading import read_task
from lifed.protocol import commands
from lifed.server.games.open_game import OpenGame
from lifed.server.people.roll import Roll
from lifed.server.settings import Settings

log = logging.getLogger(__name__)


async def begin_main(opened: OpenGame, settings: Settings) -> None:
    """A new board, if it was asked for or the daemon's defaults have changed."""
    defaults, state = settings.defaults, opened.state
    head = await opened.writer.between_turns(lambda game: game.saved)
    is_new = not state.generation and state.board.is_empty and defaults.fits(state.board)
    try:
        if (settings.fresh or head.defaults != defaults.description) and not is_new:
            if state.match and state.match.is_live:
                await opened.writer.submit(Submission(commands.Abandon(), "lifed", time.time()))
            await opened.writer.submit(Submission(commands.New(), "lifed", time.time()))
            log.warning(
                "main has a new board (%s): undo brings back the last", defaults.description
            )
        await opened.writer.between_turns(
            lambda game: game.save(replace(game.head, defaults=defaults.description))
        )
    except LifeError as error:
        await opened.writer.between_turns(lambda game: game.roll_back(game.state))
        log.error("main stays as it was: %s", error)


async def set_assignment(opened: OpenGame, roll: Roll) -> None:
    """Give an invited player's board the latest assignment, unless it has had it.

    The roll has an assignment before any board does. So one that a kill has cut short reaches the
    other boards as they open, and so it does the board of someone who is invited later.
    """
    facts, record = roll.facts, roll.owner_of(opened.name)
    if facts.task is None or record is None or not record.is_player:
        return
    source = facts.task
    task = await opened.writer.between_turns(
        lambda game: None if game.saved.assignment == facts.assignment else read_task(source)
    )
    if task:
        opened.interrupt(Reason.STOPPED)
        author = Author(facts.assigner_identity or "", facts.assigner_identity, is_daemon_host=True)
        if opened.state.match and opened.state.match.is_live:  # it ends for all to see
            with suppress(LifeError):  # it may have ended by itself meanwhile
                await opened.writer.submit(
                    Submission(commands.Abandon(), facts.assigner, time.time(), author=author)
                )
        await opened.writer.submit(
            Submission(
                commands.Assign(),
                facts.assigner,
                time.time(),
                author=author,
                task=task,
                assignment=facts.assignment,
            )
        )
