"""The real client in a pty, with soup running."""

import os
import re
import select
import subprocess
import sys
import time

import lifeclient
from benchmarks.common import cpu_seconds, daemon, median, percentile, row, scratch, seconds, table
from tests.end_to_end.terminal import Terminal

STATUS_BAR = b"\x1b[0;7m"  # its style: written once in each redraw that shows a new generation


def read(terminal: Terminal, timeout: float) -> bytes:
    """Raw bytes: emulating the screen would cost more than drawing it."""
    ready = select.select([terminal.master], [], [], timeout)[0]
    return os.read(terminal.master, 2**20) if ready else b""


def read_until(terminal: Terminal, pattern: bytes) -> None:
    seen, deadline = b"", time.perf_counter() + 10
    while not re.search(pattern, seen):
        assert time.perf_counter() < deadline, f"{pattern!r} never came"
        seen = seen[-200:] + read(terminal, 1)


def redraws(terminal: Terminal, duration: float) -> tuple[float, float]:
    """Redraws a second, and the share of a core that they take."""
    start, cpu, output = time.perf_counter(), cpu_seconds(terminal.process.pid), []
    while time.perf_counter() < start + duration:
        output.append(read(terminal, 0.1))
    taken = time.perf_counter() - start
    count = b"".join(output).count(STATUS_BAR)
    return count / taken, (cpu_seconds(terminal.process.pid) - cpu) / taken


def key_delay(terminal: Terminal, turn: int) -> float:
    """Until a prompt appears, which the game's own changes cannot be mistaken for."""
    redraws(terminal, 0.15 + turn % 7 / 300)
    start = time.perf_counter()
    terminal.type("j")
    read_until(terminal, rb"or \+N|-N\)")
    taken = time.perf_counter() - start
    terminal.type("\r")
    return taken


def drawing(url: str, lines: int, columns: int) -> None:
    with scratch() as folder, lifeclient.connect_blocking(url) as game:
        game.new(rows=2 * (lines - 4), cols=columns, edge="wrap")
        terminal = Terminal(["--url", url], folder, (lines, columns))
        try:
            read_until(terminal, b"Quit")
            runs = []
            for seed in range(3):
                game.random(0.35, seed)
                game.speed(64)
                game.play()
                runs.append(redraws(terminal, 2))
            game.random(0.35, 0)
            delay = percentile((key_delay(terminal, turn) for turn in range(40)), 0.95)
            game.stop()
            redraws(terminal, 1)
            idle = redraws(terminal, 3)[1]
        finally:
            terminal.close()
    rate, load = sorted(runs)[1]
    row(f"{columns}×{lines}", f"{rate:.0f}", f"{load:.0%}", f"{delay * 1000:.0f} ms", f"{idle:.1%}")


def start_up(url: str) -> float:
    with scratch() as folder:
        start = time.perf_counter()
        terminal = Terminal(["--url", url], folder)
        try:
            read_until(terminal, "[▀▄█]".encode())
            return time.perf_counter() - start
        finally:
            terminal.close()


if __name__ == "__main__":
    with daemon() as served:
        table("Terminal", "Frames a second", "Of a core", "Key to screen, 95%", "CPU when stopped")
        drawing(served.url, 24, 80)
        drawing(served.url, 50, 200)
        with lifeclient.connect_blocking(served.url) as game:
            game.new()
            game.random()
        command = [sys.executable, "-c", "import prompt_toolkit, websockets.asyncio.client"]
        imports = median(lambda: seconds(lambda: subprocess.run(command, check=True)), 9)
        ours = median(lambda: start_up(served.url), 9)
        table("Start to first frame", "Importing prompt_toolkit and websockets", "Ratio")
        row(f"{ours * 1000:.0f} ms", f"{imports * 1000:.0f} ms", f"{ours / imports:.2f}×")
