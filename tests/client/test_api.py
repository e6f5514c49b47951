import asyncio

import numpy as np
import pytest

import lifeclient
from lifeclient.dialing import Address
from lifed.protocol.commands import COMMANDS
from tests.oracle import picture


async def test_errors_are_exceptions_and_the_connection_goes_on(url):
    async with lifeclient.connect(url) as game:
        with pytest.raises(lifeclient.LifeError) as refusal:
            await game.set([(40, 0)])
        assert refusal.value.code == "out_of_bounds"
        assert (await game.set(np.array([[1, 2]]))).population == 1


async def test_frames_keep_coming_past_the_window(url):
    async with lifeclient.connect(url) as game:
        async for frame in game.frames(rows=1, cols=30, fps=1000):
            assert picture(frame.grid) == {(0, col) for col in range(frame.population)}
            if frame.population == 30:
                break
            await game.set([(0, frame.population)])


async def test_cancelling_a_task_ends_its_long_step(url):
    async with lifeclient.connect(url) as game:
        await game.new(edge="wrap")
        await game.place("glider")
        with pytest.raises(TimeoutError):
            await asyncio.wait_for(game.step(10**15), 0.05)
        assert 0 < (await game.status()).generation < 10**15


def test_a_lost_daemon_is_an_exception(start_daemon):
    daemon = start_daemon()
    with lifeclient.connect_blocking(daemon.url) as game:
        frames = game.frames()
        next(frames)
        daemon.stop()
        with pytest.raises(lifeclient.Disconnected, match="shutting down"):
            next(frames)
        with pytest.raises(lifeclient.Disconnected):
            game.status()


def test_loopback_does_not_go_through_a_proxy(url, monkeypatch):
    monkeypatch.setenv("http_proxy", "not a proxy")
    with lifeclient.connect_blocking(url) as game:
        assert game.status().rows == 40


@pytest.mark.parametrize("kind", [lifeclient.Client, lifeclient.BlockingClient])
def test_every_command_is_a_method(kind):
    assert {name for name in COMMANDS if not hasattr(kind, name)} == {"ack", "cancel"}


@pytest.mark.parametrize(
    ("text", "server", "game"),
    [
        ("localhost", "ws://localhost:3323", "main"),
        ("[::1]:9/games/two", "ws://[::1]:9", "two"),
        ("https://school.test/life/games/a/", "wss://school.test/life", "a"),
    ],
)
def test_addresses(text, server, game):
    assert Address.parse(text) == Address(server, game)
