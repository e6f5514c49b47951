"""The @TREE section: three settings, and then a line for each node with its depth and entries."""

import numpy as np
from numpy.typing import NDArray

from lifed.base.errors import LifeError
from lifed.engine.rules.files.sections import MAX_RULE_LINES, Line
from lifed.engine.rules.rule import MAX_STATES

_SETTINGS = {
    "num_states": (2, MAX_STATES),
    "num_neighbors": (4, 8),
    "num_nodes": (1, MAX_RULE_LINES),
}


def read_tree(lines: list[Line]) -> list[NDArray[np.int64]]:
    """The levels of the tree, as `checked_tree` takes them."""
    states, neighbours, count = _settings(lines[: len(_SETTINGS)])
    nodes = lines[len(_SETTINGS) :]
    if len(nodes) != count:
        raise lines[-1].fault(f"the tree ends after {len(nodes):,} nodes, not {count:,}")
    levels: list[list[list[int]]] = [[] for _ in range(neighbours + 1)]
    # For each depth, the row that an entry stands for, by its word. Depth 0 holds the states.
    rows = [{str(state): state for state in range(states)}, *({} for _ in levels)]
    for number, line in enumerate(nodes):
        first, *entries = line.text.split()
        depth = line.integer(first, 1, len(levels), "a depth")
        if len(entries) != states:
            raise line.fault(f"a node needs its depth and {states} entries")
        try:
            levels[depth - 1].append([rows[depth - 1][entry] for entry in entries])
        except KeyError:
            expected = "a state" if depth == 1 else f"an earlier node of depth {depth - 1}"
            raise line.fault(f"each entry must be {expected}") from None
        rows[depth][str(number)] = len(rows[depth])
    if depth != len(levels):
        raise nodes[-1].fault(f"the last node must be the root, of depth {len(levels)}")
    return [np.array(level, np.int64) for level in levels]


def _settings(lines: list[Line]) -> list[int]:
    needs = f"a tree begins with {', '.join(_SETTINGS)}"
    found = {}
    for line in lines:
        key, _, value = line.text.replace(" ", "").partition("=")
        if key not in _SETTINGS or key in found:
            raise line.fault(needs)
        found[key] = line.integer(value, *_SETTINGS[key], "a number")
        if key == "num_neighbors" and found[key] not in (4, 8):
            raise line.fault("a tree has 4 or 8 neighbours")
    if len(found) < len(_SETTINGS):
        raise LifeError("bad_rule", needs)
    return [found[key] for key in _SETTINGS]
