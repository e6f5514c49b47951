"""One generation under a rule's tree. The cells lie in one flat array, `stride` of them a row."""

from typing import Any

from lifed.engine.kernels.jit import helper, unsigned
from lifed.engine.rules.trees import RuleTree


@helper
def look_up(tree: RuleTree, source: Any, target: Any, start: int, stop: int, stride: int) -> None:
    """Write the next states of `source[start:stop]` to `target`. It reads a cell all round them."""
    entries, root = tree.entries, unsigned(tree.root)
    one, two, down = unsigned(1), unsigned(2), unsigned(stride)
    for corner in range(unsigned(start - stride - 1), unsigned(stop - stride - 1)):
        west, south_west = corner + down, corner + down + down
        entry = root
        if tree.neighbours == 8:
            for place in (corner, corner + two, south_west, south_west + two):
                entry = unsigned(entries[entry + source[place]])
        for place in (corner + one, west, west + two, south_west + one, west + one):
            entry = unsigned(entries[entry + source[place]])
        target[west + one] = entry
