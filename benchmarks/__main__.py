"""The tables of docs/performance.md: `python -m benchmarks [PART...]`.

The parts run one at a time, each under a cap that leaves a laptop room to spare.
"""

import platform
import re
import sys
from pathlib import Path

from benchmarks.capped import Usage, run_capped
from benchmarks.common import row, table

PARTS = (
    "engines",
    "states",
    "workbench",
    "outcomes",
    "origins",
    "parents",
    "duels",
    "search",
    "overheads",
    "storage",
    "terminal",
    "crowd",
    "heavy",
    "classroom",
    "lobby",
    "cluster",
)
CAP = Usage(memory=3 * 2**30, processes=32)


def describe_machine() -> str:
    processor = Path("/proc/cpuinfo").read_text()
    vectors = "AVX-512" if "avx512f" in processor else "AVX2" if "avx2" in processor else "no AVX2"
    names = re.findall(r"model name\s*: (.*)", processor) or [platform.machine()]
    return f"{len(names)} × {names[0]}, {vectors}, Python {platform.python_version()}"


def main(names: list[str]) -> None:
    if unknown := [name for name in names if name not in PARTS]:
        sys.exit(f"there is no part {unknown[0]!r}: choose from {', '.join(PARTS)}")
    print(describe_machine(), flush=True)
    outcomes = {
        name: run_capped([sys.executable, "-m", f"benchmarks.{name}"], CAP)
        for name in names or PARTS
    }
    table("Part", "Seconds", "Peak memory", "Most processes", "Ended")
    for name, (seconds, peak, failure) in outcomes.items():
        row(name, f"{seconds:.0f}", f"{peak.memory >> 20:,} MiB", peak.processes, failure or "well")
    sys.exit(any(outcome.failure for outcome in outcomes.values()))


if __name__ == "__main__":
    main(sys.argv[1:])
