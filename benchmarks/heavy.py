"""Heavy but legal use: what it costs the daemon, and what it does to everyone else."""

import asyncio
import multiprocessing
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

import lifeclient
from benchmarks.common import daemon, median, memory_bytes, row, seconds, table
from tests.harness import Daemon, bare_websocket, masked

LIMIT_MIB = 256
Game = lifeclient.BlockingClient


@contextmanager
def limited() -> Iterator[tuple[Daemon, Game]]:
    """A daemon with both engines loaded, and a client of it."""
    with (
        daemon("--max-memory-mib", LIMIT_MIB) as served,
        lifeclient.connect_blocking(served.url) as game,
    ):
        for edge in ("unbounded", "dead"):
            game.new(edge=edge)
            game.place("glider")
            game.step()
        yield served, game


def report_cost(name: str, served: Daemon, work: Callable[[], object]) -> None:
    process = served.process.pid
    before = memory_bytes(process)
    Path(f"/proc/{process}/clear_refs").write_text("5")  # forget the peak so far
    taken = seconds(work)
    growth = memory_bytes(process, "VmHWM") - before
    row(name, f"{taken * 1000:,.0f} ms", f"{growth >> 20} MiB")


def refused(command: Callable[..., object], **fields: object) -> None:
    try:
        command(**fields)
    except lifeclient.LifeError as error:
        assert error.code == "too_big", error
    else:
        raise AssertionError("it was not refused")


def memory() -> None:
    table(f"Under a limit of {LIMIT_MIB} MiB", "Time", "Growth at the peak")
    with limited() as (served, game), ExitStack() as stack:
        game.new(rows=5600, cols=5600)
        game.random(seed=1)

        def export_to_slow_readers() -> None:
            for _ in range(30):
                link = stack.enter_context(bare_websocket(served.url))
                link.sendall(masked(b'{"cmd":"export","format":"lab"}'))
            time.sleep(8)

        report_cost("30 unread `lab` exports of 5600²", served, export_to_slow_readers)
    with limited() as (served, game):
        game.new(edge="unbounded")
        game.place("gosper-glider-gun", at=(0, 0))
        game.step(10**10)
        region = {"top": 0, "left": 0, "rows": 2 * 10**9, "cols": 2 * 10**9}
        for name in ("export", "identify", "erase"):
            command = getattr(game, name)
            report_cost(f"refusing a vast `{name}`", served, lambda: refused(command, **region))
        report_cost(
            "refusing to `inspect` a huge run",
            served,
            lambda: refused(game.inspect, text="x=1,y=1\n16000000o!"),
        )


def beside_identify() -> None:
    def paced(work: Callable[[], object]) -> float:
        def measure() -> float:
            time.sleep(0.013)
            return seconds(work)

        return median(measure, 41)

    table("Beside `identify` of a 2000² soup", "Alone", "Meanwhile", "Slower by")
    with limited() as (served, bystander), ExitStack() as stack:
        hosts = []
        for number in range(6):
            hosts.append(
                stack.enter_context(lifeclient.connect_blocking(served.url, game=f"{number}"))
            )
            hosts[-1].new(rows=2000, cols=2000)
            hosts[-1].random(seed=1)
        for name, work, games in [
            ("`place` in that game", lambda: hosts[0].place("block"), "0"),
            ("`step` beside six such games", bystander.step, "12345"),
        ]:
            alone = paced(work)
            links = [bare_websocket(f"{served.url}/games/{game}") for game in {"0", *games}]
            for link in links:
                link.sendall(masked(b'{"cmd":"identify","limit":1000000}'))
            meanwhile = paced(work)
            for link in links:
                link.close()
            time.sleep(1)
            times = (f"{each * 1000:.1f} ms" for each in (alone, meanwhile))
            row(name, *times, f"{meanwhile / alone:.1f}×")


def undo_rounds() -> None:
    with limited() as (_, game):

        def one_round() -> None:
            game.set([(0, 0)])
            game.set([(0, 1)])
            game.undo()

        times = [seconds(one_round) for _ in range(1000)]
    early, late = (sorted(times[end - 100 : end])[50] for end in (200, 1000))
    table("A round of `set`, `set`, `undo`", "The 200th", "The 1,000th", "Ratio")
    row("time", f"{early * 1000:.1f} ms", f"{late * 1000:.1f} ms", f"{late / early:.1f}×")


def come_and_go(url: str, duration: float) -> None:
    async def visit(number: int) -> None:
        while True:
            async with lifeclient.connect(url) as game:
                await anext(game.frames(rows=10 + number, cols=80))

    async def visit_all() -> None:
        with suppress(TimeoutError):
            await asyncio.wait_for(asyncio.gather(*map(visit, range(30))), duration)

    asyncio.run(visit_all())


def churn(duration: float = 6) -> None:
    with limited() as (served, game):
        game.play()
        frames = game.frames()

        def frames_a_second() -> float:
            next(frames)
            count, start = 0, time.perf_counter()
            while time.perf_counter() < start + duration:
                next(frames)
                count += 1
            return count / (time.perf_counter() - start)

        alone = frames_a_second()
        visitors = multiprocessing.get_context("spawn").Process(
            target=come_and_go, args=(served.url, duration + 3)
        )
        visitors.start()
        time.sleep(2)
        meanwhile = frames_a_second()
        visitors.join()
    table("A steady viewer at 10 generations a second", "Alone", "While 30 come and go")
    row("frames a second", f"{alone:.1f}", f"{meanwhile:.1f}")


if __name__ == "__main__":
    for part in (memory, beside_identify, undo_rounds, churn):
        if part.__name__ in sys.argv[1:] or not sys.argv[1:]:
            part()
