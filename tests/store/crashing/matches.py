"""Workloads in which two people play one match after another."""

from collections import Counter
from typing import NamedTuple

from tests.cycling import states_on
from tests.harness import until
from tests.matches import block, coloured_step
from tests.store.crashing.editing import box, last_entry
from tests.store.crashing.killing import ModelledWorkload, accepted

NAMES = {1: "Ada", 2: "Bo"}  # by team
ROWS, COLS = 8, 16


class Hand(NamedTuple):
    """A seat in a duel."""

    move: frozenset = frozenset()
    is_ready: bool = False


class Duel(NamedTuple):
    """A duel whose board is not running."""

    phase: str
    round: int
    hands: dict  # by team, of those who have enlisted
    states: dict
    entry: int


class Matches(ModelledWorkload):
    """What duels and arenas have in common."""

    def join(self, visit):
        super().join(visit)
        self.players = {team: visit.join(name) for team, name in NAMES.items()}

    def seats(self):
        seats = {team: accepted(wire, "seat") for team, wire in self.players.items()}
        return {team: seat for team, seat in seats.items() if seat["team"] == team}


class Duels(Matches):
    """Two people play short duels at full speed, and each duel is rated."""

    covers = "a duel's `enlist`, `move`, `ready`, rounds and `rematch`, and the ladder"
    _ROUNDS, _GENERATIONS = 2, 3
    model = Duel("waiting", 0, {}, {}, 1)

    def __init__(self, chance):
        super().__init__(chance)
        self._winners = {}  # by the last entry of each finished duel; None after a draw

    def prepare(self):
        accepted(self.host, "speed", rate="max")
        terms = {"rows": ROWS, "cols": COLS, "seconds": 10**6}
        terms |= {"rounds": self._ROUNDS, "generations": self._GENERATIONS}
        accepted(self.host, "match", kind="duel", **terms)

    def act(self):
        now = self.model
        if now.phase == "over":
            self._note_winner()
            later = Duel("waiting", 0, {1: Hand()}, {}, now.entry + 1)
            self.send(self.players[1], "rematch", gives=later)
        elif now.phase == "waiting":
            self._enlist(min(NAMES.keys() - now.hands.keys()))
        else:
            team = self.chance.choice([team for team in NAMES if not now.hands[team].is_ready])
            self.chance.choice([self._move, self._move, self._ready])(team)

    def _enlist(self, team):
        later = self.model._replace(hands=self.model.hands | {team: Hand()})
        if len(later.hands) == len(NAMES):
            later = later._replace(phase="placing", round=1)
        self.send(self.players[team], "enlist", team=team, gives=later)

    def _move(self, team):
        """The cells lie close together, so that some of them live on."""
        free = box(1, 3 if team == 1 else COLS // 2, 6, 5) - self.model.states.keys()
        cells = self.chance.sample(sorted(free), min(len(free), 10))
        later = self.model._replace(hands=self.model.hands | {team: Hand(frozenset(cells))})
        self.send(self.players[team], "move", cells=cells, gives=later)

    def _ready(self, team):
        hands = self.model.hands | {team: self.model.hands[team]._replace(is_ready=True)}
        later = self.model._replace(hands=hands)
        if all(hand.is_ready for hand in hands.values()):
            later = self._after_the_round(later)
        self.send(self.players[team], "ready", gives=later)
        self._match_at_rest()

    def _after_the_round(self, duel):
        moves = {cell: team for team, hand in duel.hands.items() for cell in hand.move}
        states = coloured_step(duel.states | moves, self._GENERATIONS, ROWS, COLS)
        later = Duel("over", duel.round, dict.fromkeys(NAMES, Hand()), states, duel.entry + 1)
        if duel.round < self._ROUNDS:
            return later._replace(phase="placing", round=duel.round + 1)
        return later

    def _match_at_rest(self):
        def unless_running():
            match = accepted(self.host, "status")["match"]
            return None if match["phase"] == "running" else match

        return until(unless_running)

    def _note_winner(self):
        scores = Counter(self.model.states.values())
        is_draw = scores[1] == scores[2]
        self._winners[self.model.entry] = None if is_draw else max(NAMES, key=scores.__getitem__)

    def observe(self):
        match = self._match_at_rest()
        hands = {
            team: Hand(frozenset(map(tuple, seat["cells"])), seat["ready"])
            for team, seat in self.seats().items()
        }
        states = states_on(self.host)
        return Duel(match["phase"], match["round"], hands, states, last_entry(self.host))

    def check(self):
        """Each finished duel must come to be on the ladder, and only once."""
        super().check()
        if self.model.phase == "over":
            self._note_winner()
        winners = list(self._winners.values())
        expected = {name: (len(winners), winners.count(team)) for team, name in NAMES.items()}
        until(
            lambda: self._ladder() == (expected if winners else {}),
            lambda: f"the ladder has {self._ladder()}, and not {expected}",
        )

    def _ladder(self):
        people = accepted(self.host, "ladder")["people"]
        return {each["name"]: (each["played"], each["won"]) for each in people}


class Arena(NamedTuple):
    """An arena that holds only blocks, which stay as they are however it runs."""

    phase: str
    left: dict  # by team, the cells in the hand of each who has enlisted
    states: dict
    entry: int


class Arenas(Matches):
    """Two people spend their hands in a running arena, which is then opened afresh."""

    covers = "an arena's `match`, `enlist`, `move` and `abandon`"
    _BUDGET = 16  # the four blocks that fit in a team's row
    model = Arena("running", {}, {}, 1)

    def prepare(self):
        accepted(self.host, "speed", rate=200)
        accepted(self.host, "match", **self._terms())

    def _terms(self):
        """No cell is earned, and no match ends by itself."""
        terms = {"kind": "arena", "rows": ROWS, "cols": COLS, "budget": self._BUDGET}
        return terms | {"interval": 10**9, "generations": 10**9}

    def act(self):
        now = self.model
        if now.phase == "over":
            later = Arena("running", {}, {}, now.entry + 1)
            self.send(self.host, "match", **self._terms(), gives=later)
        elif len(now.left) < len(NAMES):
            team = len(now.left) + 1
            later = now._replace(left=now.left | {team: self._BUDGET})
            self.send(self.players[team], "enlist", team=team, gives=later)
        elif any(now.left.values()):
            self._move(self.chance.choice([team for team in NAMES if now.left[team]]))
        else:
            self.send(self.host, "abandon", gives=now._replace(phase="over"))

    def _move(self, team):
        now = self.model
        left = now.left[team] - 4
        cells = block(4 * (team - 1), left)
        states = now.states | dict.fromkeys(map(tuple, cells), team)
        later = Arena("running", now.left | {team: left}, states, now.entry + 1)
        self.send(self.players[team], "move", cells=cells, gives=later)

    def observe(self):
        status = accepted(self.host, "status")
        phase = status["match"]["phase"]
        assert status["running"] == (phase == "running")
        left = {team: seat["left"] for team, seat in self.seats().items()}
        return Arena(phase, left, states_on(self.host), last_entry(self.host))
