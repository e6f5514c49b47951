"""Workloads in which a teacher manages people and sets them tasks."""

from typing import NamedTuple

import pytest
from websockets.exceptions import InvalidStatus

from tests.store.crashing.editing import last_entry
from tests.store.crashing.killing import ModelledWorkload, accepted

BLINKER = [(2, 1), (2, 2), (2, 3)]


class Roll(NamedTuple):
    """What the teacher has decided."""

    invited: frozenset = frozenset()
    muted: frozenset = frozenset()  # of those who are invited
    restricted: bool = False
    spotlight: str | None = None
    has_fork: bool = False  # whether Di owns a game


class People(ModelledWorkload):
    """A teacher lets people in, keeps order and clears up."""

    covers = "`invite`, `mute`, `dismiss`, `restrict`, `spotlight`, `purge`"
    _MOST_INVITED = 6
    options = ("--max-games", 10**5)  # a dismissed person's board stays
    model = Roll()

    def __init__(self, chance):
        super().__init__(chance)
        self._named = 0  # how many names have been made up
        self._tokens = {}  # by name, of every invitation that has been seen

    def join(self, visit):
        super().join(visit)
        self._owner = visit.join("Di")

    def act(self):
        count = len(self.model.invited)
        choices = [self._restrict, self._spotlight, self._fork_or_purge]
        choices += [self._invite] if count < self._MOST_INVITED else []
        choices += [self._mute, self._mute, self._dismiss] if count else []
        self.chance.choice(choices)()

    def _invite(self):
        names = [f"Pupil {self._named + each}" for each in (1, 2)]
        self._named += len(names)
        later = self.model._replace(invited=self.model.invited.union(names))
        self._note(self.send(self.host, "invite", names=names, gives=later)["invitations"])

    def _mute(self):
        name = self.chance.choice(sorted(self.model.invited))
        later = self.model._replace(muted=self.model.muted ^ {name})
        self.send(self.host, "mute", person=name, muted=name in later.muted, gives=later)

    def _dismiss(self):
        now, name = self.model, self.chance.choice(sorted(self.model.invited))
        later = now._replace(invited=now.invited - {name}, muted=now.muted - {name})
        self.send(self.host, "dismiss", person=name, gives=later)

    def _restrict(self):
        later = self.model._replace(restricted=not self.model.restricted)
        self.send(self.host, "restrict", restricted=later.restricted, gives=later)

    def _spotlight(self):
        later = self.model._replace(spotlight=None if self.model.spotlight else "main")
        self.send(self.host, "spotlight", name=later.spotlight, gives=later)

    def _fork_or_purge(self):
        later = self.model._replace(has_fork=not self.model.has_fork)
        if later.has_fork:
            self.send(self._owner, "fork", name="copy", gives=later)
        else:
            self.send(self.host, "purge", person="Di", gives=later)

    def _note(self, invitations):
        for each in invitations:
            assert self._tokens.setdefault(each["name"], each["token"]) == each["token"]

    def observe(self):
        listed, games = accepted(self.host, "invite"), accepted(self.host, "games")["games"]
        self._note(listed["invitations"])
        return Roll(
            frozenset(each["name"] for each in listed["invitations"]),
            frozenset(each["name"] for each in listed["invitations"] if each["muted"]),
            listed["restricted"],
            self.host.hello["spotlight"],
            any(each["name"] == "copy" for each in games),
        )

    def check(self):
        """The latest tokens are also tried at the door."""
        super().check()
        for name, token in list(self._tokens.items())[-self._MOST_INVITED :]:
            if name in self.model.invited:
                hello = self.visit.join("Pupil", token=token).hello
                assert (hello["name"], hello["muted"]) == (name, name in self.model.muted)
            else:
                with pytest.raises(InvalidStatus, match="401"):
                    self.visit.join("Pupil", token=token)


def task(title):
    return f'title = "{title}"\nrows = 5\ncols = 5\n[goal]\nkind = "oscillator"\nperiod = 2\n'


class Desk(NamedTuple):
    """One student's board."""

    title: str
    entry: int
    is_assigned: bool = True
    population: int = 0
    is_solved: bool = False


class Mark(NamedTuple):
    """One student's line of the report."""

    solved: bool = False
    cells: int | None = None
    attempts: int = 0


class Lesson(NamedTuple):
    """The title of the assignment, and each student's desk and mark by name."""

    title: str
    desks: dict
    marks: dict

    def with_desk(self, name, desk):
        return self._replace(desks=self.desks | {name: desk})


class Lessons(ModelledWorkload):
    """A teacher sets one task after another, and three students work on them."""

    covers = "`assign`, `attempt`, `check`"
    _NAMES = ("Ada", "Bo", "Cy")
    model = Lesson("First", dict.fromkeys(_NAMES, Desk("First", 1)), dict.fromkeys(_NAMES, Mark()))
    _invitations = ()

    def join(self, visit):
        super().join(visit)
        self._students = {
            each["name"]: visit.join(each["name"], each["game"], each["token"])
            for each in self._invitations
        }

    def prepare(self):
        self._invitations = accepted(self.host, "invite", names=self._NAMES)["invitations"]
        self.join(self.visit)
        accepted(self.host, "assign", text=task(self.model.title))

    def act(self):
        name = self.chance.choice(self._NAMES)
        if self.chance.random() < 0.15:
            self._assign()
        else:
            work = self.chance.choice([self._attempt, self._draw, self._check, self._check])
            work(name, self._students[name], self.model.desks[name])

    def _assign(self):
        title = f"Task {self.model.desks['Ada'].entry}"
        desks = {name: Desk(title, desk.entry + 1) for name, desk in self.model.desks.items()}
        later = Lesson(title, desks, dict.fromkeys(self._NAMES, Mark()))
        self.send(self.host, "assign", text=task(title), gives=later)

    def _attempt(self, name, wire, desk):
        if self.chance.random() < 0.3:
            own = Desk("My own", desk.entry + 1, is_assigned=False)
            self.send(wire, "attempt", text=task(own.title), gives=self.model.with_desk(name, own))
        else:
            stays_solved = desk.is_assigned and desk.is_solved
            again = Desk(self.model.title, desk.entry + 1, is_solved=stays_solved)
            self.send(wire, "attempt", assigned=True, gives=self.model.with_desk(name, again))

    def _draw(self, name, wire, desk):
        drawn = desk._replace(entry=desk.entry + 1, population=len(BLINKER))
        self.send(wire, "set", cells=BLINKER, gives=self.model.with_desk(name, drawn))

    def _check(self, name, wire, desk):
        """The board is saved before the mark, so an unanswered check may be on the board alone."""
        solves = desk.population > 0
        judged = self.model.with_desk(name, desk._replace(is_solved=desk.is_solved or solves))
        mark = self.model.marks[name]
        if desk.is_assigned:
            best = mark if mark.solved else Mark(solves, desk.population)
            mark = best._replace(attempts=mark.attempts + 1)
        marked = judged._replace(marks=judged.marks | {name: mark})
        assert self.send(wire, "check", gives=marked, on_the_way=[judged])["solved"] == solves

    def observe(self):
        report = accepted(self.host, "report")
        desks = {name: self._desk_of(wire) for name, wire in self._students.items()}
        marks = {
            each["name"]: Mark(each["solved"], each["cells"], each["attempts"])
            for each in report["people"]
        }
        return Lesson(report["task"], desks, marks)

    def _desk_of(self, wire):
        status = accepted(wire, "status")
        title, is_assigned, is_solved = map(status["task"].get, ("title", "assigned", "solved"))
        return Desk(title, last_entry(wire), is_assigned, status["population"], is_solved)
