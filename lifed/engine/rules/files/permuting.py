"""Diagrams for `permute` tables, in which the neighbours match in any order.

Eight neighbours have 40,320 orders, so those are never written out. A transition that matches few
*tallies*, which say how many neighbours are in each state, has them listed. Any other becomes a
diagram that deals each neighbour to one of the sets that are left.
"""

import itertools
import math
from collections import Counter

from lifed.engine.rules.files.diagrams import GAP, STEPS_A_LOOKUP, Diagrams, StateSet

Tally = int  # with four bits for each state's count
Inputs = tuple[StateSet, ...]  # sorted


class Permuter:
    """Makes one table's diagrams. The call that compiles the table owns it, on its own thread."""

    def __init__(self, diagrams: Diagrams, states: int, counted: list[bool]) -> None:
        """`counted` says for each level of the tree, from the root, whether it is a neighbour."""
        self._diagrams = diagrams
        self._counted = counted
        self._units = [1 << 4 * state for state in range(states)]
        # Dealing costs less than listing as the states grow many. The figure is from trials.
        self._most_listed = max(1, 2**19 // states**3)
        self._members: dict[StateSet, list[int]] = {}
        self._dealt: dict[tuple[Inputs, int], int] = {}

    def diagrams_of(self, transitions: list[tuple[Inputs, int]]) -> list[int]:
        """Diagrams in the order of the transitions, each of which is its inputs and its outcome."""
        found = []
        for is_listed, run in itertools.groupby(transitions, lambda each: self._is_narrow(each[0])):
            if is_listed:
                found.append(self._from_tallies(self._outcomes_by_tally(list(run))))
            else:
                found += [self._deal(inputs, 0, outcome) for inputs, outcome in run]
        return found

    def _is_narrow(self, inputs: Inputs) -> bool:
        def tallies(states: int, neighbours: int) -> int:
            return math.comb(states + neighbours - 1, neighbours)

        self._diagrams.spend(STEPS_A_LOOKUP * len(inputs))
        most = math.prod(
            tallies(each.bit_count(), count) for each, count in Counter(inputs).items()
        )
        return min(most, tallies(len(self._units), len(inputs))) <= self._most_listed

    def _states_in(self, allowed: StateSet) -> list[int]:
        if allowed not in self._members:
            states = range(len(self._units))
            self._diagrams.spend(len(states))
            self._members[allowed] = [state for state in states if allowed >> state & 1]
        return self._members[allowed]

    def _outcomes_by_tally(self, transitions: list[tuple[Inputs, int]]) -> dict[Tally, int]:
        outcomes: dict[Tally, int] = {}
        for inputs, outcome in transitions:
            tallies = {0}
            for allowed in sorted(inputs, key=int.bit_count):
                units = [self._units[state] for state in self._states_in(allowed)]
                self._diagrams.spend(len(tallies) * len(units) + STEPS_A_LOOKUP)
                tallies = {tally + unit for tally in tallies for unit in units}
            for tally in tallies:
                outcomes[tally] = self._diagrams.merge(outcomes.get(tally, GAP), outcome)
        return outcomes

    def _from_tallies(self, nodes: dict[Tally, int]) -> int:
        """Each level up has a node for each tally of one neighbour fewer."""
        units = self._units
        for is_counted in reversed(self._counted):
            if not is_counted:
                nodes = {tally: self._skipping(node) for tally, node in nodes.items()}
                continue
            self._diagrams.spend(2 * len(nodes) * len(units))
            fewer = {tally - unit for unit in units for tally in nodes if tally & 15 * unit}
            nodes = {
                tally: self._diagrams.node([nodes.get(tally + unit, GAP) for unit in units])
                for tally in fewer
            }
        return nodes[0]

    def _deal(self, inputs: Inputs, level: int, outcome: int) -> int:
        if level == len(self._counted):
            return outcome
        if not self._counted[level]:
            return self._skipping(self._deal(inputs, level + 1, outcome))
        self._diagrams.spend(2 * STEPS_A_LOOKUP)
        if (inputs, outcome) not in self._dealt:
            entries = [GAP] * len(self._units)
            for allowed in dict.fromkeys(inputs):
                place = inputs.index(allowed)
                rest = self._deal(inputs[:place] + inputs[place + 1 :], level + 1, outcome)
                for state in self._states_in(allowed):
                    entries[state] = self._diagrams.merge(entries[state], rest)
            self._dealt[inputs, outcome] = self._diagrams.node(entries)
        return self._dealt[inputs, outcome]

    def _skipping(self, node: int) -> int:
        """A level that leads to the node whatever its cell's state."""
        return self._diagrams.node([node] * len(self._units))
