"""A class of 300, each drawing on a running board of their own, under the teacher's wall."""

import json
import random
import select
import threading
import time
import zlib
from dataclasses import dataclass

import lifeclient
from benchmarks.common import cpu_seconds, daemon, memory_bytes, percentile, row, table
from lifed.server.net.listening import raise_open_file_limit
from tests.harness import bare_websocket, masked

RATE = 10
STROKE_SECONDS = 5  # the mean time between one student's strokes
WALL_SECONDS = 0.5
WATCH = b'{"cmd":"watch","compress":true,"window":8}'
BLOCK = [[0, 0], [0, 1], [1, 0], [1, 1]]  # each stroke draws it, or rubs it out
PULSARS = [[row, col] for row in (8, 24) for col in (10, 30, 50)]
BINARY, PING, PONG = 2, 9, 10


@dataclass
class Student:
    """A bare socket. A stroke counts as seen with the first frame that shows it."""

    link: object
    stroke_due: float = 0
    drawn_at: float | None = None
    wants_block: bool = False
    unread: bytes = b""
    frames: int = 0

    def draw(self):
        self.wants_block, self.drawn_at = not self.wants_block, time.monotonic()
        request = {"id": 1, "cmd": "set", "cells": BLOCK, "alive": self.wants_block}
        self.link.sendall(masked(json.dumps(request).encode()))

    def read(self, delays):
        data = self.unread + self.link.recv(65536)
        while len(data) >= 4:
            start, length = (4, int.from_bytes(data[2:4])) if data[1] == 126 else (2, data[1])
            if len(data) < start + length:
                break
            kind, payload, data = data[0] & 15, data[start : start + length], data[start + length :]
            if kind == PING:
                self.link.sendall(masked(payload, PONG))
            elif kind == BINARY:
                self._see(payload, delays)
        self.unread = data

    def _see(self, payload, delays):
        self.frames += 1
        if self.drawn_at is None and self.frames % 4:
            return
        frame = json.loads(zlib.decompress(payload))
        if self.drawn_at and frame["grid"][0].startswith("XX") == self.wants_block:
            delays.append(time.monotonic() - self.drawn_at)
            self.drawn_at = None
        if not self.frames % 4:
            self.link.sendall(masked(b'{"id":null,"cmd":"ack","seq":%d}' % frame["seq"]))


def seat(url, invitation):
    with lifeclient.connect_blocking(url, game=invitation.game, token=invitation.token) as board:
        for at in PULSARS:
            board.place("pulsar", at=at)
        board.step()
    link = bare_websocket(
        f"{url}/games/{invitation.game}", f"Authorization: Bearer {invitation.token}\r\n"
    )
    link.sendall(masked(WATCH))
    return Student(link)


def lesson(students, duration):
    """The delay of each stroke. One that is never seen counts as lasting to the end."""
    chance, poll, delays = random.Random(1), select.epoll(), []
    by_descriptor = {student.link.fileno(): student for student in students}
    start = time.monotonic()
    for descriptor, student in by_descriptor.items():
        poll.register(descriptor, select.EPOLLIN)
        student.stroke_due, student.frames = start + chance.uniform(0, STROKE_SECONDS), 0
    while (now := time.monotonic()) < start + duration:
        for descriptor, _ in poll.poll(0.002):
            by_descriptor[descriptor].read(delays)
        for student in students:
            if student.stroke_due < min(now, start + duration - 1) and student.drawn_at is None:
                student.stroke_due = now + chance.expovariate(1 / STROKE_SECONDS)
                student.draw()
        time.sleep(0.002)  # being woken for each frame would be paid for by the daemon
    return delays + [now - student.drawn_at for student in students if student.drawn_at]


def watch_the_wall(teacher, ended):
    stamp = 0
    while not ended.wait(WALL_SECONDS):
        stamp = teacher.wall(since=stamp).stamp


def measure(size, duration=20):
    with daemon() as served, lifeclient.connect_blocking(served.url) as teacher:
        invitations = teacher.invite([f"Student {number}" for number in range(size)]).invitations
        students = [seat(served.url, each) for each in invitations]
        for student in students:
            student.link.sendall(masked(b'{"id":1,"cmd":"play"}'))
            time.sleep(1 / RATE / size)
        ended = threading.Event()
        wall = threading.Thread(target=watch_the_wall, args=(teacher, ended))
        wall.start()
        try:
            lesson(students, 5)
            process = served.process.pid
            cpu, before = (
                cpu_seconds(process),
                sum(each.generation for each in teacher.wall().tiles),
            )
            delays = lesson(students, duration)
            cpu, after = cpu_seconds(process) - cpu, sum(t.generation for t in teacher.wall().tiles)
            memory = memory_bytes(process)
        finally:
            ended.set()
            wall.join()
            for student in students:
                student.link.close()
    row(
        size,
        f"{cpu / duration:.2f}",
        f"{(after - before) / size / duration:.1f}",
        f"{cpu / (after - before) * 1e6:.0f} µs",
        f"{len(delays):,}",
        *(f"{percentile(delays, share) * 1000:.0f} ms" for share in (0.5, 0.99)),
        f"{memory >> 20} MiB",
    )


if __name__ == "__main__":
    raise_open_file_limit(10_000)
    table(
        "Students",
        "Cores",
        "Generations a second",
        "CPU for each",
        "Strokes",
        "Median",
        "99%",
        "Memory",
    )
    for students in (300, 30):
        measure(students)
