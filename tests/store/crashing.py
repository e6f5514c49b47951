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


async def _move_until_lost(url, team, acknowledged, under_way):
    """Each hidden move is one cell, further on in the team's half than the last."""
    with suppress(lifeclient.Disconnected):
        async with lifeclient.connect(url, key=str(team) * 16) as game:
            await game.enlist(team)
            while True:
                number = acknowledged[team] + 1
                with suppress(lifeclient.LifeError):  # the other player has not enlisted yet
                    await game.move([(number // 256, number % 256 + 256 * (team - 1))])
                    acknowledged[team] = number
                if all(acknowledged.values()):
                    under_way.set()


async def _moves(daemon, acknowledged, seconds):
    under_way = asyncio.Event()
    players = asyncio.gather(
        *(_move_until_lost(daemon.url, team, acknowledged, under_way) for team in acknowledged)
    )
    await under_way.wait()
    await asyncio.sleep(seconds)
    daemon.kill()
    await players


def crash_during_a_duel(folder, rounds, chance):
    """Each team's hidden move must be the last that was acknowledged, or the one after it."""
    acknowledged = {1: 0, 2: 0}
    for number in range(rounds + 1):
        daemon = Daemon(folder)
        try:
            for team, last in acknowledged.items():
                with lifeclient.connect_blocking(daemon.url, key=str(team) * 16) as game:
                    if number == 0:
                        game.match("duel", rows=512, cols=512, seconds=10**6)
                        continue
                    [(row, col)] = game.seat().cells
                    assert 256 * row + col % 256 in (last, last + 1)
                    assert game.status().population == 0
            if number < rounds:
                asyncio.run(_moves(daemon, acknowledged, chance.uniform(0, 0.2)))
        finally:
            daemon.kill()
    return min(acknowledged.values())
