"""Running a program under a cap on the memory and the processes that it and its children take."""

import os
import signal
import subprocess
import time
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

_SECONDS_BETWEEN_LOOKS = 0.2


class Usage(NamedTuple):
    memory: int  # bytes: the sum of the resident sizes, so what processes share counts for each
    processes: int


class Outcome(NamedTuple):
    seconds: float
    peak: Usage
    failure: str  # empty if it ran to its end


def _resident_bytes_below(root: int) -> dict[int, int]:
    """For a process and each of its descendants, by id."""
    parents, sizes = {}, {}
    for path in Path("/proc").glob("[0-9]*"):
        with suppress(OSError):  # it has just ended
            fields = (path / "stat").read_text().rpartition(")")[2].split()
            parents[int(path.name)] = int(fields[1])
            sizes[int(path.name)] = int(fields[21]) * os.sysconf("SC_PAGE_SIZE")
    family = [root]
    for member in family:
        family += [child for child, parent in parents.items() if parent == member]
    return {member: sizes.get(member, 0) for member in family}


def _excess(usage: Usage, cap: Usage) -> str:
    if usage.memory > cap.memory:
        return f"over {cap.memory >> 20:,} MiB"
    return f"over {cap.processes} processes" if usage.processes > cap.processes else ""


def run_capped(command: list[str], cap: Usage) -> Outcome:
    """If the program goes over the cap or fails, it and its descendants are killed."""
    start, peak, failure, sizes = time.monotonic(), Usage(0, 0), "", {}
    with subprocess.Popen(command) as process:
        while not failure and process.poll() is None:
            sizes = _resident_bytes_below(process.pid)
            peak = Usage(max(peak.memory, sum(sizes.values())), max(peak.processes, len(sizes)))
            failure = _excess(peak, cap)
            time.sleep(0 if failure else _SECONDS_BETWEEN_LOOKS)
        if process.returncode:
            failure = f"exit status {process.returncode}"
        for member in sizes if failure else ():
            with suppress(ProcessLookupError):
                os.kill(member, signal.SIGKILL)
    return Outcome(time.monotonic() - start, peak, failure)
