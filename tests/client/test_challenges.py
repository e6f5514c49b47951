import re
import sys

import pytest

from lifeclient import LifeError, LobbyListing, connect, connect_blocking
from tests.client.processes import interruptible
from tests.harness import ROOT, environment, until


def test_the_manuals_bot_plays_challengers_in_turn_and_outlasts_a_restart(start_daemon):
    daemon = start_daemon()
    [program] = re.findall("```py\n(.*?)```", (ROOT / "docs/programming.md").read_text(), re.DOTALL)
    command = [sys.executable, "-c", program.replace("ws://127.0.0.1:3323", daemon.url)]
    with (
        interruptible(command, env=environment()),
        connect_blocking(daemon.url, name="Ada", reconnect=True) as ada,
        connect_blocking(daemon.url, name="Bo", reconnect=True) as bo,
    ):
        until(lambda: ada.lobby().bots)
        with ada.join(ada.challenge("blocks").game) as game:
            until(lambda: not game.status().match.challenge)
            second = bo.challenge("blocks")
            until(lambda: ada.lobby().bots[0].playing)
            assert [each.name for each in bo.transcript(second.match).players] == ["Bo"]
            game.resign()
        with bo.join(second.game) as game:
            turns = game.turns()
            next(turns)
            daemon.kill()
            start_daemon(port=daemon.port)
            next(turns)  # the same round, again
            game.ready()
            until(lambda: len(bo.transcript(second.match).moves) > 1)
            game.resign()
        until(lambda: ada.lobby().bots)
        with ada.join(ada.challenge("blocks", kind="duel").game) as game:
            next(game.turns())
        players = bo.transcript(second.match).players
        assert sorted((each.name, each.bot) for each in players) == [
            ("Bo", False),
            ("blocks", True),
        ]


async def test_a_withdrawn_challenge_is_skipped_and_each_client_is_closed(url):
    async with connect(url, name="skipper", bot=True) as bot, connect(url, name="Cy") as cy:
        challenges = bot.challenges()
        await cy.challenge("skipper")
        first = await anext(challenges)
        async with cy.join((await cy.challenge("skipper", kind="duel")).game) as game:
            await game.resign()
        wanted = await cy.challenge("skipper")
        second = await anext(challenges)
        assert (await second.status()).match.id == wanted.match and (await second.seat()).team
        with pytest.raises(ConnectionError):
            await first.status()
        await challenges.aclose()


def test_a_guest_is_told_that_nobody_can_challenge_it(game):
    with pytest.raises(LifeError, match="guest"):
        next(game.challenges())


def test_the_lobby_comes_afresh_after_a_restart(start_daemon):
    daemon = start_daemon()
    with connect_blocking(daemon.url, name="idle", bot=True, reconnect=True) as bot:
        bot.lobby(watch=True)
        daemon.kill()
        start_daemon(port=daemon.port)
        lobbies = (each for each in bot.notices() if isinstance(each, LobbyListing))
        with connect_blocking(daemon.url, name="Ada"):
            assert (
                next(each for each in lobbies if each.people and each.bots).bots[0].name == "idle"
            )
