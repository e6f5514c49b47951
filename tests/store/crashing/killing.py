"""Killing a real daemon at random moments, while clients send it commands."""

import random
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from urllib.parse import urlencode

from websockets.exceptions import WebSocketException

from tests.classroom import TOKENS
from tests.harness import PATIENCE, Daemon, Wire

# A store is given up after so many kills, so that no kill's check has a long past to go through.
KILLS_A_STORE = 25
_MOST_COMMANDS_FIRST = 12  # that are acknowledged before the kill's countdown begins
_LONGEST_COUNTDOWN_SECONDS = 0.15


class Visit:
    """The connections to one run of a daemon, and how many commands it has acknowledged.

    The thread that kills owns it, and the senders' threads count on it.
    """

    def __init__(self, url, stack):
        self.acknowledged = 0
        self._url = url
        self._stack = stack
        self._counted = threading.Condition()

    def join(self, name="Teacher", game="main", token="secret-host"):
        query = urlencode({"name": name, "key": f"the-key-that-{name}-keeps", "token": token})
        wire = Wire(f"{self._url}/games/{game}?{query}")
        self._stack.callback(wire.socket.close)
        return wire

    def send(self, wire, cmd, **fields):
        """The result of a command that must be stored."""
        result = accepted(wire, cmd, **fields)
        with self._counted:
            self.acknowledged += 1
            self._counted.notify()
        return result

    def wait_for(self, count, senders):
        """Until so many commands are acknowledged, or a sender has failed."""
        deadline = time.monotonic() + PATIENCE
        with self._counted:
            while self.acknowledged < count and not any(each.done() for each in senders):
                assert time.monotonic() < deadline, "the daemon has stopped answering"
                self._counted.wait(0.1)


def accepted(wire, cmd, **fields):
    result = wire.ask(cmd, **fields)
    assert "code" not in result, f"{cmd} {fields}: {result}"
    return result


class Workload:
    """The commands that one store is sent, and what must be in it after a kill.

    Its senders' threads use it until the kill, and then the thread that kills.
    """

    covers = ""  # which commands, for a table
    options = ()  # of the daemon

    def __init__(self, chance):
        self.chance = chance

    def join(self, visit):
        """Open the connections that the other methods use."""
        self.visit = visit
        self.host = visit.join()

    def prepare(self):
        """Set up a new store, before its first kill."""

    def senders(self):
        """Functions that each send a few commands. Each is called over and over on a thread."""
        raise NotImplementedError

    def check(self):
        """Fail unless the restarted daemon has all that it acknowledged, and nothing in part."""
        raise NotImplementedError


class ModelledWorkload(Workload):
    """One sender, and a `model`: a value that says what the acknowledged commands have made.

    After a kill the daemon must agree with it, or with what the unanswered command makes of it.
    """

    model = None
    _if_unanswered = ()

    def act(self):
        """Choose a command, and `send` it."""
        raise NotImplementedError

    def observe(self):
        """What the daemon has, in the model's form."""
        raise NotImplementedError

    def send(self, wire, cmd, *, gives, on_the_way=(), **fields):
        """`gives` is the model afterwards. A command of several commits names those on the way."""
        self._if_unanswered = (*on_the_way, gives)
        result = self.visit.send(wire, cmd, **fields)
        self.model, self._if_unanswered = gives, ()
        return result

    def senders(self):
        return [self.act]

    def check(self):
        found, allowed = self.observe(), (self.model, *self._if_unanswered)
        assert found in allowed, f"found {found}, which is none of {allowed}"
        self.model, self._if_unanswered = found, ()


def _repeat(sender):
    while True:
        sender()


def _kill_while_sending(daemon, workload, chance):
    senders = workload.senders()
    with ThreadPoolExecutor(len(senders)) as threads:
        sending = [threads.submit(_repeat, sender) for sender in senders]
        try:
            workload.visit.wait_for(chance.randint(1, _MOST_COMMANDS_FIRST), sending)
            time.sleep(chance.uniform(0, _LONGEST_COUNTDOWN_SECONDS))
            for each in sending:
                if each.done():
                    each.result()  # it has failed, and not by the kill
        finally:
            daemon.kill()
    for each in sending:
        if not isinstance(each.exception(), WebSocketException | OSError):
            each.result()


def _crash_one_store(workload, folder, kills, chance, start):
    acknowledged = 0
    for number in range(kills + 1):
        daemon = start(folder, *TOKENS, "--max-commands-a-second", 10**6, *workload.options)
        with ExitStack() as stack:
            stack.callback(daemon.kill)
            workload.join(Visit(daemon.url, stack))
            if number == 0:
                workload.prepare()
            workload.check()
            if number < kills:
                _kill_while_sending(daemon, workload, chance)
                acknowledged += workload.visit.acknowledged
        assert "Traceback" not in daemon.log, daemon.log
    return acknowledged


def crash_repeatedly(kind, folder, kills, chance, start=Daemon):
    """How many acknowledged commands were found again: all of them, or it fails.

    `kind` is a class of `Workload`, and `start` takes the arguments of a `Daemon`.
    """
    acknowledged = 0
    for done in range(0, kills, KILLS_A_STORE):
        store = folder / f"{kind.__name__}-{done}"
        store.mkdir()
        count = min(KILLS_A_STORE, kills - done)
        workload = kind(random.Random(chance.random()))  # how much it draws depends on timing
        acknowledged += _crash_one_store(workload, store, count, chance, start)
    return acknowledged
