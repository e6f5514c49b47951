"""Workloads in which one person builds on a board."""

from typing import NamedTuple

from tests import oracle
from tests.cycling import DOWNWARDS, UPWARDS, states_on
from tests.store.crashing.killing import ModelledWorkload, accepted

SIDE = 24


def last_entry(wire):
    entries = accepted(wire, "history", limit=1)["entries"]
    return entries[-1]["entry"] if entries else 0


def box(top, left, rows, cols):
    return {(top + down, left + across) for down in range(rows) for across in range(cols)}


def bounding_box(cells):
    rows, cols = zip(*cells, strict=True)
    return box(min(rows), min(cols), max(rows) - min(rows) + 1, max(cols) - min(cols) + 1)


def pasted(cells, piece, mode, overwritten):
    return {"or": cells | piece, "xor": cells ^ piece, "copy": cells - overwritten | piece}[mode]


class Bench(NamedTuple):
    """A two-state game."""

    cells: set
    generation: int = 0
    entry: int = 0
    stride: int = 1
    credited: str | None = None  # the name that `about` gives


class Building(ModelledWorkload):
    """One person pastes and moves pieces, and tries them out."""

    covers = "`place` with `mode` and `advance`, `transform`, `reset`, `stride`, credits"
    options = ("--rows", SIDE, "--cols", SIDE, "--edge", "wrap")
    model = Bench(set())

    def act(self):
        """An edit, and at times a run that is kept or reset."""
        self.chance.choice([self._place, self._place, self._transform, self._begin])()
        edited = self.model
        if self.chance.random() < 0.5:
            cells = oracle.step(edited.cells, 2, SIDE, SIDE, "wrap")
            later = edited._replace(cells=cells, generation=edited.generation + 2)
            self.send(self.host, "step", generations=2, gives=later)
            if self.chance.random() < 0.5:
                self.send(self.host, "reset", gives=edited)
        if self.chance.random() < 0.2:
            stride = edited.stride + 1
            later = self.model._replace(stride=stride)
            self.send(self.host, "stride", generations=stride, gives=later)

    def _edited(self, **changes):
        return self.model._replace(entry=self.model.entry + 1, **changes)

    def _corner(self):
        return self.chance.randrange(4, SIDE - 10), self.chance.randrange(4, SIDE - 10)

    def _place(self):
        at, advance = self._corner(), self.chance.randrange(5)
        mode = self.chance.choice(["or", "xor", "copy"])
        piece = oracle.moved(oracle.step(oracle.R_PENTOMINO, advance), *at)
        later = self._edited(cells=pasted(self.model.cells, piece, mode, bounding_box(piece)))
        fields = {"text": "b2o$2o$bo!", "at": at, "advance": advance, "mode": mode}
        self.send(self.host, "place", **fields, gives=later)

    def _transform(self):
        (top, left), mode = self._corner(), self.chance.choice(["or", "xor", "copy"])
        source = box(top, left, 6, 6)
        flipped = {(row, 2 * left + 5 - col) for row, col in self.model.cells & source}
        piece, target = oracle.moved(flipped, 2, -3), oracle.moved(source, 2, -3)
        later = self._edited(cells=pasted(self.model.cells - source, piece, mode, target))
        fields = {"top": top, "left": left, "rows": 6, "cols": 6, "move": (2, -3), "mode": mode}
        self.send(self.host, "transform", **fields, flip="horizontal", gives=later)

    def _begin(self):
        at, name = self._corner(), f"Glider {self.model.entry}"
        later = self._edited(cells=oracle.moved(oracle.GLIDER, *at), generation=0, credited=name)
        text = f"#N {name}\nx = 3, y = 3\nbo$2bo$3o!"
        self.send(self.host, "place", text=text, at=at, replace=True, gives=later)

    def observe(self):
        status, name = accepted(self.host, "status"), accepted(self.host, "about").get("name")
        cells = set(states_on(self.host))
        return Bench(cells, status["generation"], last_entry(self.host), status["stride"], name)


class Cycle(NamedTuple):
    """A game under one of two rule files, which have the same name."""

    states: dict
    turn: int = 1  # what a generation adds to each state
    generation: int = 0
    entry: int = 2


class States(ModelledWorkload):
    """One person draws in several states, and changes between two rule files."""

    covers = "`set` with `state`, and `rule` with a file"
    _WITNESS = (0, 0)  # this cell is never erased, so its next state tells which file is in force
    options = ("--rows", SIDE, "--cols", SIDE)
    model = Cycle({_WITNESS: 1})

    def prepare(self):
        accepted(self.host, "rule", text=UPWARDS)
        accepted(self.host, "set", cells=[self._WITNESS])

    def act(self):
        self.chance.choice([self._set, self._set, self._change_rule, self._step])()

    def _set(self):
        cells = self.chance.sample(sorted(box(1, 0, SIDE - 1, SIDE)), 5)
        state = self.chance.randrange(4)
        drawn = self.model.states | dict.fromkeys(cells, state)
        states = {cell: each for cell, each in drawn.items() if each}
        later = self.model._replace(states=states, entry=self.model.entry + 1)
        self.send(self.host, "set", cells=cells, state=state, gives=later)

    def _change_rule(self):
        later = self.model._replace(turn=-self.model.turn, entry=self.model.entry + 1)
        self.send(self.host, "rule", text=UPWARDS if later.turn == 1 else DOWNWARDS, gives=later)

    def _step(self):
        now = self.model
        states = {cell: (state + now.turn - 1) % 3 + 1 for cell, state in now.states.items()}
        later = now._replace(states=states, generation=now.generation + 1)
        self.send(self.host, "step", gives=later)

    def observe(self):
        witness = accepted(self.host, "explain", at=self._WITNESS)
        turn = {1: 1, 2: -1}[(witness["next_state"] - witness["state"]) % 3]
        return Cycle(states_on(self.host), turn, witness["generation"], last_entry(self.host))
