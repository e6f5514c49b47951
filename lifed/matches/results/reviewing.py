"""The review of a finished game of Turns. It is worked out once, and then kept with the match."""

import asyncio
from collections.abc import Generator

import numpy as np
from msgspec.structs import asdict, replace
from numpy.random import default_rng

from lifed.base.errors import LifeError
from lifed.engine.board import Progress
from lifed.engine.states.trials import states_after
from lifed.matches.results.archive_store import ArchiveStore
from lifed.matches.results.keeping import Results
from lifed.matches.results.records import Record
from lifed.matches.rules.best_move import better_moves, check_searchable
from lifed.protocol import commands
from lifed.protocol.messages import Result, Reviewed, ReviewedMove
from lifed.server.calls import Call, handles

MOST_OF_ONE_PERSON, MOST_AT_ONCE = 2, 100  # reviews being worked out, or waited for
_LOOKING_SECONDS = 0.1


@handles
async def review(command: commands.Review, call: Call) -> Result:
    results, match = call.service(Results), command.match
    call.game.forget(call.token)  # it has nothing to do with this game, or with its being stopped
    record = await results.finished(match)
    check_searchable(record.terms)
    rounds = await results.ask(ArchiveStore.review, match)
    if rounds is None:
        _check_room(results, call.sender.key)
        results.reviewing[call.token] = match, call.sender.key
        try:
            rounds = await _in_its_turn(record, results, call)
        finally:
            del results.reviewing[call.token]
    return Reviewed(**asdict(await call.result()), rounds=rounds)


def _check_room(results: Results, key: str) -> None:
    keys = [each for _, each in results.reviewing.values()]
    if keys.count(key) >= MOST_OF_ONE_PERSON or len(keys) >= MOST_AT_ONCE:
        limit = f"{MOST_OF_ONE_PERSON} reviews at once for one person, and {MOST_AT_ONCE} for all"
        raise LifeError("rate_limited", f"over the limit of {limit}")


async def _in_its_turn(record: Record, results: Results, call: Call) -> list[ReviewedMove]:
    """Both players ask at once, and the second only waits."""
    asking = results.reviewing
    while next(token for token in asking if asking[token][0] == record.id) is not call.token:
        call.token.check()
        call.report(0, record.rounds)
        await asyncio.sleep(_LOOKING_SECONDS)
    rounds = await results.ask(ArchiveStore.review, record.id)
    if rounds is None:
        call.report(0, record.rounds)  # the first slice may have to wait for a kernel
        rounds = await call.in_slices(_reviewed(record))
        await results.ask(ArchiveStore.put_review, record.id, rounds)
    return rounds


def _reviewed(record: Record) -> Generator[Progress, None, list[ReviewedMove]]:
    terms, rounds = record.terms, []
    states = np.zeros((terms.rows, terms.cols), np.uint8)
    for number, [played] in enumerate(record.moves_by_round(), 1):
        move, team, found = list(played.cells), played.team, []
        for better in better_moves(states, terms, number, move, default_rng(number)):
            found.append(better)
            yield number - 1, record.rounds
        (gain, _), (best_gain, best) = found[0], found[-1]
        best = best if best_gain > gain else move
        rounds.append(ReviewedMove(number, team, move, gain, best, best_gain, best_gain - gain))
        cells, wraps = np.array(move, np.int64).reshape(-1, 2), terms.edge == "wrap"
        states = states_after(states, 2, wraps, cells, np.full(len(move), team), terms.generations)
    costliest = [
        max(rounds[first::2], key=lambda each: each.loss, default=None) for first in (0, 1)
    ]
    return [replace(each, costliest=each in costliest and each.loss > 0) for each in rounds]
