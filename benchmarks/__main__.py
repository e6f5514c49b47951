"""Every table of docs/performance.md, one benchmark at a time."""

import platform
import re
import subprocess
import sys
from pathlib import Path

processor = Path("/proc/cpuinfo").read_text()
vectors = "AVX-512" if "avx512f" in processor else "AVX2" if "avx2" in processor else "no AVX2"
names = re.findall(r"model name\s*: (.*)", processor) or [platform.machine()]
print(f"{len(names)} × {names[0]}, {vectors}, Python {platform.python_version()}", flush=True)
for name in (
    "engines",
    "states",
    "workbench",
    "duels",
    "search",
    "overheads",
    "storage",
    "terminal",
    "crowd",
    "heavy",
    "classroom",
    "cluster",
):
    subprocess.run([sys.executable, "-m", f"benchmarks.{name}"], check=True)
