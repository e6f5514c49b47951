"""Workloads in which several people edit one board at once, so that commands share commits."""

import random
from functools import partial

from tests import oracle
from tests.cycling import states_on
from tests.store.crashing.killing import Workload, accepted

NAMES = ("Ada", "Bo", "Cy", "Di")


class Placing(Workload):
    """Four people add blocks to a board that is running."""

    covers = "`place`, by four people on a running board"
    _SPOTS_A_ROW = 128
    options = ("--rows", 1024, "--cols", 4 * _SPOTS_A_ROW, "--rate", 200)

    def __init__(self, chance):
        super().__init__(chance)
        self._sent = dict.fromkeys(NAMES, 0)
        self._acknowledged = set()

    def prepare(self):
        accepted(self.host, "play")

    def senders(self):
        return [partial(self._place, name, self.visit.join(name)) for name in NAMES]

    def _place(self, name, wire):
        """Each edit adds one block, which stays as it is however the game runs."""
        row, col = divmod(self._sent[name] * len(NAMES) + NAMES.index(name), self._SPOTS_A_ROW)
        self._sent[name] += 1
        self.visit.send(wire, "place", pattern="block", at=(4 * row, 4 * col))
        self._acknowledged.add((row, col))

    def check(self):
        lines = accepted(self.host, "export")["text"].splitlines()
        cells = {tuple(map(int, line.split())) for line in lines}
        blocks = {(row // 4, col // 4) for row, col in cells}
        assert self._acknowledged <= blocks, f"lost the blocks {self._acknowledged - blocks}"
        assert len(cells) == 4 * len(blocks)  # none is there in part
        status = accepted(self.host, "status")
        assert status["running"]
        assert (status["history"]["undo"] or 0) == len(blocks)


class Reverting(Workload):
    """Four people draw, step, and take back their own edits."""

    covers = "`revert`, `set` and `step`, by four people"
    _SIDE = 12
    options = ("--rows", _SIDE, "--cols", _SIDE, "--edge", "wrap")

    def __init__(self, chance):
        super().__init__(chance)
        self._sent = {name: [] for name in NAMES}  # the cells to draw, or None for a revert
        self._acknowledged = dict.fromkeys(NAMES, 0)  # how many of those
        self._generations = dict.fromkeys(NAMES, 0)  # that their last step gave

    def senders(self):
        return [
            partial(self._edit, name, self.visit.join(name), random.Random(self.chance.random()))
            for name in NAMES
        ]

    def _edit(self, name, wire, chance):
        sent = self._sent[name]
        left_to_revert = sum(1 if cells else -1 for cells in sent)
        if left_to_revert and chance.random() < 0.4:
            sent.append(None)
            self.visit.send(wire, "revert")
        else:
            corner = chance.randrange(self._SIDE - 3), chance.randrange(self._SIDE - 3)
            sent.append(sorted(oracle.moved(oracle.R_PENTOMINO, *corner)))
            self.visit.send(wire, "set", cells=sent[-1])
        self._acknowledged[name] = len(sent)
        self._generations[name] = self.visit.send(wire, "step")["generation"]

    def check(self):
        history = accepted(self.host, "history", limit=10_000)
        entries, generation = history["entries"], history["generation"]
        for name, sent in self._sent.items():
            kept = sum(entry["who"] == name for entry in entries)
            assert self._acknowledged[name] <= kept <= len(sent), f"{name} has {kept} entries"
            del sent[kept:]
            self._acknowledged[name] = kept
        assert generation >= max(self._generations.values())
        assert set(states_on(self.host)) == self._expected(entries, generation)

    def _expected(self, entries, generation):
        """The board, from what each person sent, and history's order and generations."""
        commands = {name: iter(sent) for name, sent in self._sent.items()}
        counting = {name: [] for name in NAMES}
        for entry in entries:
            if cells := next(commands[entry["who"]]):
                counting[entry["who"]].append((entry["entry"], entry["generation"], cells))
            else:
                counting[entry["who"]].pop()
        edits = sorted(edit for each in counting.values() for edit in each)
        board, now = set(), 0
        for _, then, cells in [*edits, (None, generation, [])]:
            board = oracle.step(board, then - now, self._SIDE, self._SIDE, "wrap") | set(cells)
            now = then
        return board
