"""Heavy but legal use: what it costs the daemon, and what it does to everyone else."""

import asyncio
import multiprocessing
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from pathlib import Path

import lifeclient
from benchmarks import long_work
from benchmarks.common import daemon, median, memory_bytes, row, seconds, table
from tests.harness import Daemon, Wire, bare_websocket, masked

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


def as_person(served: Daemon, person: str, game: str) -> Wire:
    return Wire(f"{served.url}/games/{game}?key={person:-<16}")


def computers_move(player: Wire) -> float:
    """From taking a seat at Turns, until the easy computer's opening is on the board."""
    player.ask("match", kind="turns", levels=[1, 0])
    start = time.perf_counter()
    player.ask("enlist")
    while not player.ask("status")["match"]["last_move"]:
        time.sleep(0.001)
    taken = time.perf_counter() - start
    player.ask("abandon")
    return taken


def one_census(served: Daemon, stack: ExitStack) -> None:
    asker = as_person(served, "heavy", "blocks")
    stack.callback(asker.socket.close)
    long_work.blocks(asker)
    for _ in range(100):
        asker.send(cmd="census")


def arenas(count: int, served: Daemon, stack: ExitStack, **terms: int) -> None:
    hosts = [as_person(served, "heavy", f"arena-{number}") for number in range(count)]
    for host in hosts:
        stack.callback(host.socket.close_socket)
        host.send(cmd="match", kind="arena", computer=2, level=8, **terms)
    assert {host.receive("reply", "error")["type"] for host in hosts} == {"reply"}


def fairness() -> None:
    """Each time is the median of 11, and then the slowest."""

    def times(measure: Callable[[], float]) -> list[float]:
        return sorted(time.sleep(0.1) or measure() for _ in range(11))

    table("Beside another person's", "Request", "Alone", "Meanwhile", "Slower by", "Slowest")
    for load, begin in {
        "census of a million blocks": one_census,
        "10 large arenas": partial(arenas, 10, rows=512, cols=512, budget=1000, interval=1),
        "300 arenas": partial(arenas, 300),
    }.items():
        with daemon("--max-memory-mib", 16_384) as served, ExitStack() as stack:
            player, asker = (as_person(served, "light", game) for game in ("turns", "ash"))
            asker.ask("new", edge="unbounded")
            asker.ask("place", pattern="r-pentomino")
            requests = {
                "an easy computer's move": partial(computers_move, player),
                "an R-pentomino's `census`": partial(seconds, partial(asker.ask, "census")),
            }
            alone = {name: times(measure)[5] for name, measure in requests.items()}
            begin(served, stack)
            time.sleep(3)
            for name, measure in requests.items():
                meanwhile = times(measure)
                shown = (f"{each * 1000:,.0f} ms" for each in (alone[name], meanwhile[5]))
                ratio, slowest = meanwhile[5] / alone[name], meanwhile[-1] * 1000
                row(load, name, *shown, f"{ratio:.1f}×", f"{slowest:,.0f} ms")


def cancelling() -> None:
    """Each command is cancelled later and later, until it ends first. That last wait counts too."""
    table("`cancel` of", "Longest wait")
    for case in long_work.CASES:
        with daemon("--max-memory-mib", 16_384) as served:
            client, waits = Wire(served.url), [0.0]
            request = case.prepare(client)
            for delay in (0.1, 0.4, 1, 2):
                client.send(id=1, **request)
                with suppress(TimeoutError):
                    client.socket.recv(delay)
                    break
                start = time.perf_counter()
                client.send(id=2, cmd="cancel", request=1)
                was_cancelled = client.receive("reply", "error").get("code") == "cancelled"
                waits.append(time.perf_counter() - start)
                client.receive("reply")
                if not was_cancelled:
                    break
            row(case.name, f"{max(waits) * 1000:,.0f} ms")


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
    for part in (memory, beside_identify, fairness, cancelling, undo_rounds, churn):
        if part.__name__ in sys.argv[1:] or not sys.argv[1:]:
            part()
