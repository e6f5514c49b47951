"""A two-state rule as a list of gates, each of which is one instruction of any processor.

A *signal* is an input or a gate's output, and they are numbered together. Its *table* is what it
is in each of the 512 blocks of 3 × 3 cells, a bit for each. A gate reads only earlier signals.
"""

import numpy as np
from numpy.typing import NDArray

AND, OR, XOR, AND_NOT = OPERATIONS = 0, 1, 2, 3

# The inputs. Each row of a block, from the north, has ROW_SIGNALS: its three cells from the west,
# and the low and high bit of their sum, which costs little because it serves three rows.
WEST, MIDDLE, EAST, LOW, HIGH = range(5)
ROW_SIGNALS = 5
ALL_LIVE = 3 * ROW_SIGNALS
INPUTS = ALL_LIVE + 1

# A row for each signal: its operation, and the two signals that it reads. Those of the inputs mean
# nothing. The last is the next generation.
Gates = NDArray[np.int64]
