import asyncio
import pydoc
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import lifeclient
from lifeclient import client
from lifeclient.connecting import Address
from lifed.protocol.commands import COMMANDS, result_of
from tests.harness import PATIENCE, until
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


def test_a_slow_reader_gets_the_newest_frame(game, wire):
    other, frames = wire(), game.frames(fps=1000)
    other.ask("watch", fps=1000)
    next(frames)
    for col in range(30):
        other.send(cmd="set", cells=[[0, col]])
        while other.receive("frame")["population"] <= col:
            pass
    until(lambda: game._client._newest_frame.population == 30)
    assert next(frames).population == 30


async def test_unread_events_do_not_push_out_the_last_frame(url, monkeypatch):
    monkeypatch.setattr(client, "_KEPT_NOTICES", 5)
    async with lifeclient.connect(url) as game, asyncio.timeout(PATIENCE):
        await game.watch(window=2, fps=1000)
        for col in range(40):
            await game.set([(0, col)])
        async for notice in game.notices():
            if isinstance(notice, lifeclient.Frame) and notice.population == 40:
                break


async def test_a_refused_watch_leaves_the_earlier_one_going(url):
    async with lifeclient.connect(url) as game, asyncio.timeout(PATIENCE):
        await game.watch(window=2, fps=1000)
        with pytest.raises(lifeclient.LifeError):
            await game.watch(scale=3)
        frames = (notice async for notice in game.notices() if isinstance(notice, lifeclient.Frame))
        for generation in range(6):
            assert (await anext(frames)).generation == generation
            await game.step()


def test_a_players_loop_waits_out_the_rate_limit_even_with_a_generator(start_daemon):
    daemon = start_daemon("--player-token", "pupil", "--max-commands-a-second", 2)
    with lifeclient.connect_blocking(daemon.url, token="pupil") as game:
        populations = []

        def draw_until_refused():
            row = len(populations)
            populations.append(game.set(iter((row, col)) for col in range(2)).population)
            return "rate_limited" in daemon.get("/metrics?token=pupil").text

        until(draw_until_refused)
    assert populations == [2 * rows for rows in range(1, len(populations) + 1)]


def test_every_result_has_a_public_class():
    assert {result_of(kind).__name__ for kind in COMMANDS.values()} <= set(lifeclient.__all__)


async def test_cancelling_a_task_ends_its_long_step(url):
    async with lifeclient.connect(url) as game:
        await game.new(edge="wrap")
        await game.place("glider")
        stepping = asyncio.create_task(game.step(10**15))
        async with lifeclient.connect(url) as other, asyncio.timeout(PATIENCE):
            async for frame in other.frames():
                if frame.generation:
                    break
            stepping.cancel()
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


@pytest.mark.parametrize("kind", [lifeclient.Client, lifeclient.BlockingClient])
def test_help_shows_the_fields(kind):
    text = pydoc.render_doc(kind, renderer=pydoc.plaintext)
    assert "step(self, /, generations=1)" in text and "rotate: degrees clockwise" in text
    assert "random(self, /, density=0.5, seed=None, *, top=None," in text
    assert "frames(self, *, top" in text


def test_a_path_is_read_wherever_a_pattern_or_a_file_goes(game, tmp_path):
    path = tmp_path / "pair.txt"
    path.write_text("1 2\n3 4\n")
    assert game.inspect(path).cells == [(0, 0), (2, 2)]
    assert game.place(path, at=(9, 9)).population == 2
    for result in (game.load(path), game.load(data=path)):
        assert (result.population, game.export().text) == (2, "1 2\n3 4\n")
    with pytest.raises(lifeclient.LifeError, match=r"cannot read .*absent"):
        game.place(tmp_path / "absent")


def test_a_text_over_the_message_limit_travels_compressed(game):
    assert game.load(text=f"x = 1, y = 1\no!\n{' ' * 2**24}").population == 1


def test_frames_and_views_give_their_cells(game):
    game.new(edge="unbounded")
    assert (game.view().cells, game.view().to_numpy().shape) == (set(), (0, 0))
    game.set([(-3, 5), (-2, 7)])
    for seen in (game.view(), next(game.frames())):
        assert seen.cells == {(-3, 5), (-2, 7)}
        assert seen.to_numpy().tolist() == [[True, False, False], [False, False, True]]
    assert game.view(scale=2).cells == {(-4, 4), (-2, 6)}


def test_reconnecting_keeps_frames_coming_and_holds_commands_back(start_daemon):
    daemon = start_daemon()
    with lifeclient.connect_blocking(daemon.url, reconnect=True) as game:
        frames = game.frames(rows=1, cols=2)
        assert next(frames).grid == [".."]
        daemon.kill()
        until(lambda: not game._client._may_send.is_set())
        with ThreadPoolExecutor() as pool:
            waiting = pool.submit(game.set, [(0, 1)])
            daemon = start_daemon(port=daemon.port)
            assert waiting.result(PATIENCE).population == 1
        assert any(frame.grid == [".X"] for frame in frames)
        daemon.kill()  # and it can be closed while it waits


async def test_frames_raise_the_refusal_of_a_watch_after_reconnecting(start_daemon):
    daemon = start_daemon()
    async with lifeclient.connect(daemon.url, reconnect=True) as game:
        frames = game.frames(rows=40, cols=80, scale=1)
        await anext(frames)
        daemon.kill()
        start_daemon("--max-view-cells", 1024, port=daemon.port)
        async with asyncio.timeout(PATIENCE):
            with pytest.raises(lifeclient.LifeError, match="limit of 1,024"):
                await anext(frames)
            assert (await anext(game.frames(rows=1, cols=2))).grid == [".."]


@pytest.mark.parametrize("ending", ["removed", "refused"])
def test_reconnecting_gives_up_where_it_is_not_wanted(start_daemon, ending):
    daemon = start_daemon()
    with lifeclient.connect_blocking(daemon.url, name="bot", reconnect=True) as game:
        if ending == "removed":
            with lifeclient.connect_blocking(daemon.url) as host:
                host.remove("bot")
        else:
            daemon.kill()
            start_daemon("--auth", port=daemon.port)
        with pytest.raises((lifeclient.Disconnected, lifeclient.LifeError), match=r"removed|token"):
            next(game.notices())


async def test_a_request_that_is_cut_off_as_it_is_sent_is_refused(start_daemon):
    daemon = start_daemon("--max-message-bytes", 1000)
    async with lifeclient.connect(daemon.url) as game, asyncio.timeout(PATIENCE):
        with pytest.raises(lifeclient.LifeError, match="message size limit"):
            await game.inspect(text="ob" * 4_000_000)
