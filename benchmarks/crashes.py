"""The crash test, for 200 rounds."""

import random

from benchmarks.common import scratch
from tests.store.crashing import crash_repeatedly

if __name__ == "__main__":
    with scratch() as folder:
        found = crash_repeatedly(folder, 200, random.Random(200))
    print(f"200 kills: all {found:,} acknowledged edits were there afterwards")
