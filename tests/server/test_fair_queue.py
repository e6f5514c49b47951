"""The order of slices, on a clock that only the work moves; and ending work that has begun."""

import asyncio
import threading
from collections import Counter
from itertools import count

import pytest

from lifed.base.budget import Budget
from lifed.base.errors import LifeError
from lifed.game.cancellation import CancelToken, Cause
from lifed.server.fairness import FairQueue
from tests.harness import PATIENCE, until

SLICE = 1 / 64


class Place:
    """One thread, which is held until `opened`. Each step of a job takes one slice."""

    def __init__(self):
        self.now, self.order = 0.0, []
        self.queue = FairQueue(1, SLICE, clock=lambda: self.now)
        self.is_held, self.opened = threading.Event(), threading.Event()

    def holding(self):
        self.is_held.set()
        assert self.opened.wait(PATIENCE)
        yield 0, 1

    def steps(self, name, length):
        for step in range(length):
            self.now += SLICE
            self.order.append(name)
            if step + 1 < length:
                yield step, length

    async def start(self, work, person, token=None, queue=None):
        running = (queue or self.queue).run(work, person, token or CancelToken(), Budget())
        task = asyncio.create_task(running)
        await asyncio.sleep(0)
        return task

    async def hold(self, queue=None):
        task = await self.start(self.holding(), "holder", queue=queue)
        assert self.is_held.wait(PATIENCE)
        return task

    async def add_midway(self, after, person, jobs):
        """Run that person's jobs, and hold the thread once they have had so many slices."""

        def pausing(name):
            for _ in self.steps(name, 1000):
                if len(self.order) == after:
                    self.is_held.set()
                    assert self.opened.wait(PATIENCE)
                yield 0, 1

        first = await self.hold()
        tasks = [await self.start(pausing(name), person) for name in jobs]
        release, self.opened = self.opened, threading.Event()
        self.is_held.clear()
        release.set()
        assert self.is_held.wait(PATIENCE)
        return [first, *tasks]

    async def finish(self, tasks):
        self.opened.set()
        await asyncio.gather(*tasks)


@pytest.fixture
def place():
    place = Place()
    yield place
    place.opened.set()
    place.queue.close()


@pytest.mark.parametrize("crowded", ["ann", None])
async def test_ten_jobs_of_one_person_or_of_guests_are_one_share(place, crowded):
    tasks = [await place.hold()]
    tasks += [await place.start(place.steps(number, 100), crowded) for number in range(10)]
    tasks.append(await place.start(place.steps("bob", 300), "bob"))
    await place.finish(tasks)
    slices = Counter(place.order[:400])
    assert 198 <= slices.pop("bob") <= 202
    assert sorted(slices) == list(range(10)) and set(slices.values()) <= {19, 20, 21}


async def test_a_newcomer_goes_first(place):
    tasks = await place.add_midway(500, "ann", range(10))
    await place.finish([*tasks, await place.start(place.steps("bob", 5), "bob")])
    assert place.order[500:505] == ["bob"] * 5


async def test_a_newcomers_long_work_soon_shares_evenly(place):
    tasks = await place.add_midway(2000, "ann", range(10))
    await place.finish([*tasks, await place.start(place.steps("bob", 1000), "bob")])
    assert 48 <= place.order[2200:2300].count("bob") <= 52


async def test_a_persons_short_work_leads_their_long_work(place):
    tasks = await place.add_midway(1000, "ann", range(10))
    await place.finish([*tasks, await place.start(place.steps("short", 5), "ann")])
    assert place.order[1000:1016].count("short") == 5  # in turn, it would take 50 slices


async def test_a_first_slice_does_not_wait_for_the_place(place):
    first_slices = FairQueue(1, SLICE, place.queue, lambda: place.now)
    holder = await place.hold()
    longer = await place.start(place.steps("longer", 3), "ann", queue=first_slices)
    await (await place.start(place.steps("quick", 1), "ann", queue=first_slices))
    assert place.order == ["longer", "quick"]
    await place.finish([holder, longer])
    assert place.order.count("longer") == 3
    first_slices.close()


async def test_waiting_work_is_cancelled_without_its_turn(place):
    holder, token = await place.hold(), CancelToken()
    waiting = await place.start(place.steps("never", 3), "ann", token)
    token.cancel(Cause.CANCELLED)
    with pytest.raises(LifeError, match="it was cancelled"):
        await waiting
    await place.finish([holder, await place.start(place.steps("later", 1), "ann")])
    assert place.order == ["later"]


async def test_work_has_ended_once_it_is_refused(place):
    token, ends = CancelToken(), []

    def endless():
        try:
            for step in count():
                place.now += SLICE
                if step == 3:
                    token.cancel(Cause.STOPPED)
                yield step, 0
        finally:
            ends.append(step)

    with pytest.raises(LifeError, match="stopped"):
        await (await place.start(endless(), "ann", token))
    assert ends == [3]


# Within the function that the flag names, the third look at the token waits until that has a cause.
HOLD_MIDWAY = """
import os, sys, time
from lifed.server.games.memory import Loan
check_wanted = Loan.check_wanted
def held(loan):
    frame, names = sys._getframe(), []
    while frame:
        names.append(frame.f_code.co_name)
        frame = frame.f_back
    if os.path.exists({flag!r}) and open({flag!r}).read() in names:
        loan.looks = getattr(loan, "looks", 0) + 1
        if loan.looks == 3:
            os.remove({flag!r})
            while not loan.token.cause:
                time.sleep(0.001)
    check_wanted(loan)
Loan.check_wanted = held
"""
PAIRS = "".join(f"{number // 200} {number % 200}\n" for number in range(20_000))


@pytest.mark.parametrize(
    ("within", "fields"),
    [
        ("listed", {"cmd": "transform", "rotate": 90}),
        ("turned", {"cmd": "transform", "rotate": 180}),
        ("with_soup", {"cmd": "random"}),
        ("write", {"cmd": "export", "format": "coords"}),
        ("encode", {"cmd": "export", "format": "rle"}),
        ("_read_list", {"cmd": "load", "text": PAIRS}),
        ("_read_picture", {"cmd": "place", "text": "X.X\n.X.\n" * 4}),
        ("<lambda>", {"cmd": "invite", "names": list("abcde"), "qr": True}),
    ],
)
def test_cancel_ends_work_that_has_no_slices(start_daemon, wire, tmp_path, within, fields):
    flag = tmp_path / "flag"
    client = wire(start_daemon(prelude=HOLD_MIDWAY.format(flag=str(flag))).url)
    client.ask("new", rows=3000, cols=3000)
    before = client.ask("random", density=0.1)
    flag.write_text(within)
    client.send(id=1, **fields)
    until(lambda: not flag.exists())
    client.send(id=2, cmd="cancel", request=1)
    assert client.receive("reply", "error")["code"] == "cancelled"
    assert client.receive("reply")["result"] == before
    assert client.ask("history")["entries"][-1]["kind"] == "random"


LOG_SHARES = """
import sys
from lifed.server.fairness import FairQueue
run = FairQueue.run
def logged(queue, work, identity, *rest):
    print(work.__name__, "for", identity, file=sys.stderr, flush=True)
    return run(queue, work, identity, *rest)
FairQueue.run = logged
"""


def test_work_takes_the_share_of_whoever_it_is_for(start_daemon, wire):
    daemon = start_daemon(prelude=LOG_SHARES)
    ann, bob = (wire(f"{daemon.url}/games/own?key={name * 8}") for name in ("ann", "bob"))
    guest = wire(f"{daemon.url}/games/own")
    bob.ask("census"), guest.ask("identify")
    assert f"censused for {bob.hello['identity']}" in daemon.log
    assert "identified for None" in daemon.log
    ann.ask("match", kind="turns", computer=2)
    until(lambda: f"think for {ann.hello['identity']}" in daemon.log)
    ann.ask("abandon"), ann.ask("match", kind="duel", computer=1), bob.ask("enlist")
    until(lambda: f"think for {bob.hello['identity']}" in daemon.log)
