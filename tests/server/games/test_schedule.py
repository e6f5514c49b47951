import asyncio
import time

import pytest

from lifed.server.games.schedule import Pacer, Schedule


def run_clock(schedule, now, until, lateness):
    """The times of the generations, when every wake-up is `lateness` late."""
    times = []
    while (now := now + schedule.wait(now) + lateness) < until:
        count = schedule.take(now)
        schedule.record(count, count, effort=0.01)
        times += [now] * count
    return times


@pytest.mark.parametrize("rate", [0.5, 10, 60, 5000])
def test_lateness_does_not_add_up(rate):
    times = run_clock(Schedule(rate, now=0), 0, 100.1, lateness=0.003)
    assert len(times) == pytest.approx(100.1 * rate, abs=1 + rate / 100)


def test_a_pause_is_not_made_up_for():
    times = run_clock(Schedule(10, now=0), 60, 60.55, lateness=0.001)
    assert times == pytest.approx([60, 60.1, 60.2, 60.3, 60.4, 60.5], abs=0.005)


def test_max_never_waits_and_fills_its_slices():
    schedule = Schedule("max", now=0)
    for _ in range(20):
        assert schedule.wait(1) == 0
        count = schedule.take(1)
        schedule.record(count, min(count, 1000), effort=min(1, count / 1000))
    assert 500 <= count <= 1000


async def test_many_due_ticks_are_woken_in_order_and_leave_turns_between_them():
    pacer, sleepers = Pacer(), [asyncio.Event() for _ in range(100)]
    for sleeper in sleepers:
        pacer.wake_soon(sleeper)
    await sleepers[0].wait()
    assert not sleepers[50].is_set()
    await sleepers[-1].wait()
    assert all(sleeper.is_set() for sleeper in sleepers)


async def test_a_sleeper_that_is_forgotten_takes_no_other_with_it():
    pacer, loop = Pacer(), asyncio.get_running_loop()
    kept, forgotten, alone, far = (asyncio.Event() for _ in range(4))
    start = loop.time()
    slots = [pacer.wake_in(0.02, each) for each in (kept, forgotten)]
    pacer.forget(slots[1], forgotten)
    pacer.forget(pacer.wake_in(0.005, alone), alone)
    pacer.wake_in(1000, far)
    await kept.wait()
    assert loop.time() - start >= 0.02 - time.get_clock_info("monotonic").resolution
    assert not any(each.is_set() for each in (forgotten, alone, far))


async def test_ticks_make_way_for_a_request_and_then_catch_up():
    pacer, sleepers = Pacer(), [asyncio.Event() for _ in range(200)]
    for sleeper in sleepers:
        pacer.wake_soon(sleeper)
    pacer.make_way()
    woken = []
    while not sleepers[-1].is_set():
        await asyncio.sleep(0)
        woken.append(sum(sleeper.is_set() for sleeper in sleepers))
    assert woken[:5] == [1, 2, 3, 4, 5] and len(woken) < 50
