"""A two-state rule in the form that the kernels take, so that changing it compiles no kernel.

The kernels hold B3/S23 themselves. For any other rule they call machine code that is made for it.
That code lasts while anything holds its circuit, or a rule for which the circuit was asked. So a
game compiles its rule once, whatever other games do.
"""

import threading
import weakref
from collections import deque
from functools import partial
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from lifed.base.compiling import IS_IMPATIENT, RuleNotCompiled
from lifed.base.errors import LifeError
from lifed.engine.kernels.design import gates_for
from lifed.engine.kernels.gates import Gates
from lifed.engine.kernels.machine_code import Engine, compiled
from lifed.engine.kernels.routines import module_for
from lifed.engine.rules.parsing import LIFE
from lifed.engine.rules.two_state import TwoStateRule

CONWAY, COMPILED = range(2)  # the kinds of circuit

MAX_COMPILED_RULES = 4096  # at once, in one process
_KEPT_UNUSED = 64  # the latest to be compiled, in case they are wanted again

Addresses = NDArray[np.int64]


class Circuit(NamedTuple):
    """Threads may share one. It means nothing in another process."""

    kind: int
    fills_space: bool
    routines: Addresses  # by the numbers in `routines.py`; the code lasts as long as this array


class Circuits:
    """The rules that have been compiled. Looking one up never waits for another to be compiled."""

    def __init__(self, limit: int, kept_unused: int) -> None:
        self._limit = limit
        self._by_identity: dict[int, Circuit] = {}  # of a rule, for as long as that object lives
        self._code: dict[int, tuple[weakref.ref[Addresses], Engine]] = {}  # by a rule's outcomes
        self._latest: deque[Addresses] = deque(maxlen=kept_unused)
        self._compiling = threading.Lock()

    def __len__(self) -> int:
        return len(self._code)

    def circuit_for(self, rule: TwoStateRule) -> Circuit:
        if known := self._by_identity.get(id(rule)):
            return known
        if rule == LIFE:
            circuit = Circuit(CONWAY, False, np.zeros(0, np.int64))
        else:
            circuit = Circuit(COMPILED, rule.fills_space, self._routines_for(rule))
        self._by_identity[id(rule)] = circuit
        weakref.finalize(rule, self._by_identity.pop, id(rule), None)
        return circuit

    def _routines_for(self, rule: TwoStateRule) -> Addresses:
        if (routines := self._known(rule)) is not None:
            return routines
        if IS_IMPATIENT.get():
            make = partial(self._routines_for, rule)
            raise RuleNotCompiled(make, lambda: self._known(rule) is not None)
        gates = gates_for(rule)  # not under the lock, since it may wait long for a kernel
        with self._compiling:
            routines = self._known(rule)
            return self._compile(rule, gates) if routines is None else routines

    def _known(self, rule: TwoStateRule) -> Addresses | None:
        code = self._code.get(rule.outcomes)
        return code[0]() if code else None

    def _compile(self, rule: TwoStateRule, gates: Gates) -> Addresses:
        if len(self) >= self._limit:
            self._latest.clear()
        # Code is freed only here: that waits for LLVM, as the thread that drops a rule must not.
        for outcomes, (held, engine) in list(self._code.items()):
            if held() is None:
                del self._code[outcomes]
                engine.close()
        if len(self) >= self._limit:
            raise LifeError(
                "too_big",
                f"over the limit of {self._limit:,} different two-state rules in use at once",
            )
        engine, addresses = compiled(*module_for(gates))
        routines = np.array(addresses, np.int64)
        self._code[rule.outcomes] = weakref.ref(routines), engine
        self._latest.append(routines)
        return routines


circuit_for = Circuits(MAX_COMPILED_RULES, _KEPT_UNUSED).circuit_for


def cost_of(rule: TwoStateRule) -> float:
    """Roughly how much longer a generation takes than under B3/S23. It compiles nothing."""
    if rule.only_counts:
        return 1 if rule == LIFE else 1.5
    return 10 if rule.name.startswith("MAP") else 4
