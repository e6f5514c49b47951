"""Thousands of viewers on loopback, and a game beside misbehaving ones."""

import json
import multiprocessing
import socket
import subprocess
import sys
import time
from contextlib import ExitStack, closing, suppress
from itertools import compress
from typing import NamedTuple

import lifeclient
from benchmarks.common import (
    cpu_seconds,
    daemon,
    median,
    memory_bytes,
    percentile,
    row,
    scratch,
    seconds,
    table,
)
from benchmarks.load import Crowd
from lifed.server.net.listening import raise_open_file_limit
from tests.harness import bare_websocket, masked, stalled_viewer

RATE = 10
# Linux acknowledges a new connection's first segments one by one, so the first frames cost more.
WARMING_FRAMES = 30
PLAIN = b'{"cmd":"watch"}'
AS_OUR_CLIENT = b'{"cmd":"watch","compress":true,"window":8}'


class Run(NamedTuple):
    cpu_a_frame: float
    bytes_a_viewer: float
    delay: float  # the 99th percentile, from when a tick was due
    steady_delay: float  # the same, after `WARMING_FRAMES`
    delivered: float  # the share of frames
    dropped: int


def soup(game: lifeclient.BlockingClient) -> None:
    game.new(edge="wrap")
    game.step(10**6)  # too far for a stand-in, so that the kernels do not load while it is measured
    game.random(seed=1)
    game.step()


def ours(viewers: int, acks: bool, duration: float) -> Run:
    with daemon() as served, lifeclient.connect_blocking(served.url) as game:
        soup(game)
        process = served.process.pid
        memory = memory_bytes(process)
        with closing(
            Crowd(served.url, viewers, AS_OUR_CLIENT if acks else PLAIN, 4 * acks)
        ) as crowd:
            crowd.read_for(1 + viewers / 1000)
            cpu, start = cpu_seconds(process), time.monotonic()
            first = game.play().generation
            tally = crowd.read_for(duration + 0.5 / RATE)
            cpu, memory = cpu_seconds(process) - cpu, memory_bytes(process) - memory
    frames = zip(tally.generations, tally.arrivals, strict=True)
    delays = [at - start - (generation - first) / RATE for generation, at in frames]
    steady = compress(delays, (each > first + WARMING_FRAMES for each in tally.generations))
    share = tally.frames / (viewers * (duration * RATE + 1))
    worst = percentile(delays, 0.99), percentile(steady, 0.99)
    return Run(cpu / tally.frames, memory / viewers, *worst, share, tally.dropped)


def bare_write(viewers: int) -> float:
    """The time that the system takes to carry a frame's 600 bytes to one of so many sockets."""
    with socket.create_server(("127.0.0.1", 0)) as listener, ExitStack() as stack:
        readers, writers = [], []
        for _ in range(viewers):
            readers.append(stack.enter_context(socket.create_connection(listener.getsockname())))
            writers.append(stack.enter_context(listener.accept()[0]))
            writers[-1].setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)

        def one_frame() -> float:
            frame = bytes(600)
            taken = seconds(lambda: [writer.send(frame) for writer in writers])
            for reader in readers:
                reader.recv(len(frame))
            return taken / viewers

        return median(one_frame, 101)


def plain_broadcast(viewers: int) -> float:
    """CPU a delivered frame."""
    with scratch() as folder:
        with daemon() as served, lifeclient.connect_blocking(served.url) as game:
            soup(game)
            grids = [game.step() and game.view().grid for _ in range(200)]
        (folder / "frames").write_text("\n".join(json.dumps({"grid": grid}) for grid in grids))
        command = [sys.executable, "-m", "benchmarks.broadcaster", folder / "frames"]
        with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as peer:
            try:
                with closing(
                    Crowd(peer.stdout.readline().decode().strip(), viewers, None)
                ) as crowd:
                    cpu = cpu_seconds(peer.pid)
                    peer.stdin.close()
                    frames = crowd.read_for(10).frames
                    return (cpu_seconds(peer.pid) - cpu) / frames
            finally:
                peer.kill()


def costs() -> None:
    theirs = plain_broadcast(2000)
    table("Server", "Viewers", "CPU a frame", "Beside `broadcast`", "Memory a viewer")
    row("`websockets.broadcast`", "2,000", f"{theirs * 1e6:.1f} µs", "1", "")
    least = bare_write(2000)
    row("bare writes", "2,000", f"{least * 1e6:.1f} µs", f"1/{theirs / least:.1f}", "")
    for viewers, acks in [(2000, False), (2000, True)]:
        run = ours(viewers, acks, 10)
        name = "lifed, as our client watches" if acks else "lifed, no acks"
        cost = f"{run.cpu_a_frame * 1e6:.1f} µs", f"1/{theirs / run.cpu_a_frame:.1f}"
        row(name, f"{viewers:,}", *cost, f"{run.bytes_a_viewer / 1000:.0f} kB")


def capacity() -> None:
    table("Viewers", "CPU a frame", "Frames delivered", "Dropped", "99% within", "After 3 seconds")
    for viewers in (3000, 4000, 5000, 6000):
        run = ours(viewers, True, 30)
        delays = (f"{delay * 1000:.0f} ms" for delay in (run.delay, run.steady_delay))
        cost = f"{run.cpu_a_frame * 1e6:.1f} µs"
        row(f"{viewers:,}", cost, f"{run.delivered:.1%}", run.dropped, *delays)


def flood(url: str, duration: float) -> None:
    link, burst, end = (
        bare_websocket(url),
        masked(b'{"id":1,"cmd":"status"}') * 1000,
        time.monotonic() + duration,
    )
    link.setblocking(False)
    unsent = b""
    while time.monotonic() < end:
        with suppress(BlockingIOError):
            unsent = unsent or burst
            unsent = unsent[link.send(unsent) :]
        with suppress(BlockingIOError):
            link.recv(2**20)
        time.sleep(0.002)


def isolation(duration: float = 30) -> None:
    with daemon() as served, ExitStack() as stack:
        busy = stack.enter_context(lifeclient.connect_blocking(served.url, game="busy"))
        busy.new(rows=4096, cols=4096, edge="wrap")
        busy.random()
        busy.step()
        busy.speed("max")
        busy.play()
        for _ in range(50):
            stack.enter_context(stalled_viewer(f"{served.url}/games/busy"))
        flooder = multiprocessing.get_context("spawn").Process(
            target=flood, args=(served.url, duration + 5)
        )
        flooder.start()
        game = stack.enter_context(lifeclient.connect_blocking(served.url))
        time.sleep(4)
        memory, trips, end = [], [], time.monotonic() + duration
        while time.monotonic() < end:
            trips.append(seconds(game.status))
            memory.append(memory_bytes(served.process.pid) >> 20)
            time.sleep(0.01)
        flooder.join()
    table("`status` beside trouble", "Median", "99%", "Peak memory in each third")
    third = -(-len(memory) // 3)
    peaks = (max(memory[start : start + third]) for start in range(0, len(memory), third))
    times = (f"{percentile(trips, share) * 1000:.1f} ms" for share in (0.5, 0.99))
    row(f"{len(trips):,} round trips", *times, f"{', '.join(map(str, peaks))} MiB")


if __name__ == "__main__":
    raise_open_file_limit(10_000)
    costs()
    capacity()
    isolation()
