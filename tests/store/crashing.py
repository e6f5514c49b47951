"""Killing a real daemon while several clients edit."""

import asyncio
import itertools
from contextlib import suppress

import lifeclient
from tests.harness import Daemon

CLIENTS = 4


async def _edit_until_lost(url, row, acknowledged, under_way):
    """Each edit adds one block, which stays as it is however the game runs."""
    with suppress(lifeclient.Disconnected):
        async with lifeclient.connect(url) as game:
            for col in itertools.count(0, 4):
                await game.place("block", at=(row, col))
                acknowledged.add((row, col))
                under_way.set()


async def _round(daemon, number, acknowledged, seconds):
    async with lifeclient.connect(daemon.url) as game:
        await game.play()
    rows = range(4 * CLIENTS * number, 4 * CLIENTS * (number + 1), 4)
    under_way = asyncio.Event()
    editors = asyncio.gather(
        *(_edit_until_lost(daemon.url, row, acknowledged, under_way) for row in rows)
    )
    await under_way.wait()
    await asyncio.sleep(seconds)
    daemon.kill()
    await editors


def crash_repeatedly(folder, rounds, chance):
    """How many acknowledged edits were found again: all of them, or it fails."""
    acknowledged = set()
    for number in range(rounds + 1):
        daemon = Daemon(folder, "--rows", 4 * CLIENTS * rounds, "--cols", 4096, "--rate", 200)
        try:
            with lifeclient.connect_blocking(daemon.url) as game:
                cells = {tuple(map(int, line.split())) for line in game.export().text.splitlines()}
                blocks = {(row // 4 * 4, col // 4 * 4) for row, col in cells}
                assert acknowledged <= blocks
                assert len(cells) == 4 * len(blocks)  # none is there in part
                assert game.status().running == (number > 0)
                assert (game.status().history.undo or 0) == len(blocks)
            if number < rounds:
                asyncio.run(_round(daemon, number, acknowledged, chance.uniform(0, 0.5)))
        finally:
            daemon.kill()
    return len(acknowledged)
