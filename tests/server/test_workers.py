import asyncio
import threading

from lifed.server import workers
from tests.harness import PATIENCE


async def test_waiting_pieces_share_a_visit_and_fail_alone(monkeypatch):
    monkeypatch.setattr(workers, "SLICE_SECONDS", PATIENCE)
    queue, all_queued, visits = workers.Workers().batch_queue(), threading.Event(), []
    work = queue._work
    monkeypatch.setattr(queue, "_work", lambda: visits.append(1) or work())
    pieces = [all_queued.wait, *(lambda number=number: 6 // number for number in range(4))]
    running = asyncio.gather(*map(queue.run, pieces), return_exceptions=True)
    await asyncio.sleep(0)
    all_queued.set()
    _, failure, *values = await running
    assert (type(failure), values, len(visits)) == (ZeroDivisionError, [6, 3, 2], 1)
