"""Waiting for one's turn in a match."""

import asyncio
from collections.abc import AsyncGenerator
from contextlib import suppress
from typing import TYPE_CHECKING

from lifeclient.connecting import Disconnected
from lifed.base.errors import LifeError
from lifed.protocol.messages import MatchStatus, Seated

if TYPE_CHECKING:
    from lifeclient.client import Client

# A `seat` message tells of a turn at once. Only viewers are told of a match's end, and the
# connection's one view is the caller's, so that is asked for.
_ASKING_SECONDS = 0.25


async def turns_of(client: "Client") -> AsyncGenerator[Seated]:
    if (await client.seat()).team is None:
        raise LifeError("forbidden", "you have no seat in this match: `enlist` takes one")
    round_played = 0
    while True:
        client._seat_changed.clear()
        match, seat = await _match_and_seat(client)
        if match is None or seat.team is None or _has_ended(match):
            return
        if match.kind == "arena":
            if seat.left == match.budget:
                yield seat
        elif match.phase == "placing" and match.round == seat.round > round_played:
            round_played = seat.round
            if not seat.ready:
                yield seat
        with suppress(TimeoutError):
            async with asyncio.timeout(_ASKING_SECONDS):
                await client._seat_changed.wait()


def _has_ended(match: MatchStatus) -> bool:
    """An arena that counts down to its next match has not."""
    return match.phase == "over" and match.seconds_left is None


async def _match_and_seat(client: "Client") -> tuple[MatchStatus | None, Seated]:
    """Both only read, so they are asked for again if the daemon was lost and is waited for."""
    while True:
        try:
            return (await client.status()).match, await client.seat()
        except Disconnected:
            if not client._reconnects or client._reader.done():
                raise
