"""Debian's Firefox, driven over WebDriver BiDi."""

import itertools
import json
import re
import subprocess

from websockets.sync.client import connect

from tests.end_to_end.page.driving import HEIGHT, WIDTH, Tab
from tests.harness import PATIENCE, environment, required, until

# Without names it reaches nothing but the daemon, which the tests give by its number.
_PREFERENCES = {"network.dns.disabled": True, "network.proxy.type": 0, "network.trr.mode": 5}


class Firefox(Tab):
    def __init__(self, profile):
        lines = (f"user_pref({json.dumps(pair)[1:-1]});\n" for pair in _PREFERENCES.items())
        (profile / "user.js").write_text("".join(lines))
        log, self._ids, self.problems = profile / "log", itertools.count(), []
        options = ["--headless", "--no-remote", "--profile", profile, "--remote-debugging-port=0"]
        with log.open("w") as output:
            self._process = subprocess.Popen(
                [required("firefox-esr"), *options],
                stdout=output,
                stderr=output,
                env=environment(HOME=str(profile)),
            )
        address = until(lambda: re.search(r"listening on (ws://\S+)", log.read_text()))[1]
        self._socket = connect(f"{address}/session", proxy=None, max_size=None).__enter__()
        self._ask("session.new", capabilities={})
        self._ask("session.subscribe", events=["log.entryAdded"])
        self._tab = self._ask("browsingContext.create", type="tab")["context"]
        size = {"width": WIDTH, "height": HEIGHT}
        self._ask("browsingContext.setViewport", context=self._tab, viewport=size)

    def close(self):
        self._socket.close()
        self._process.terminate()
        self._process.wait(PATIENCE)

    def open(self, url, is_secure=False):
        address = re.sub("^ws", "http", url)
        self._ask("browsingContext.navigate", context=self._tab, url=address, wait="complete")
        if not is_secure:  # Firefox trusts loopback
            self.evaluate("delete Navigator.prototype.clipboard")

    def evaluate(self, expression):
        answer = self._ask(
            "script.evaluate",
            expression=f"JSON.stringify({expression} ?? null)",
            target={"context": self._tab},
            awaitPromise=False,
        )
        assert answer["type"] == "success", answer
        return json.loads(answer["result"]["value"])

    def perform(self, source):
        self._ask("input.performActions", context=self._tab, actions=[source])

    def _ask(self, method, **parameters):
        number = next(self._ids)
        self._socket.send(json.dumps({"id": number, "method": method, "params": parameters}))
        while (message := json.loads(self._socket.recv(PATIENCE))).get("id") != number:
            entry = message["params"]
            if entry["type"] == "javascript" and "ws://" not in entry["text"]:  # not a lost daemon
                self.problems.append(entry["text"])
        assert message["type"] == "success", message
        return message["result"]
