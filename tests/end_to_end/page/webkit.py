"""Debian's WebKitGTK, which has Safari's engine, driven over WebDriver on a screen of its own."""

import http.client
import json
import socket
import subprocess
from contextlib import ExitStack

from tests.end_to_end.page.driving import HEIGHT, WIDTH, Tab
from tests.harness import PATIENCE, environment, free_port, required, until

# WebDriver has no events, so the page keeps its errors until they are fetched.
_KEEP_PROBLEMS = """
    window.problems = [];
    addEventListener("error", ({ message }) => problems.push(message));
    addEventListener("unhandledrejection", ({ reason }) => problems.push(String(reason)));
"""


class WebKit(Tab):
    def __init__(self, profile):
        driver, screen = required("WebKitWebDriver"), required("Xvfb")
        self.problems, self._port, self._path = [], free_port(), "/session"
        with ExitStack() as stack:
            log = stack.enter_context((profile / "log").open("w"))

            def start(*words, stdout=log, **options):
                process = subprocess.Popen(words, stdout=stdout, stderr=log, text=True, **options)
                stack.enter_context(process)
                stack.callback(process.terminate)
                return process

            options = ["-displayfd", "1", "-screen", "0", f"{2 * WIDTH}x{2 * HEIGHT}x24"]
            display = start(screen, *options, stdout=subprocess.PIPE).stdout.readline().strip()
            variables = environment(
                HOME=str(profile),
                DISPLAY=f":{display}",
                GDK_BACKEND="x11",
                WEBKIT_DISABLE_COMPOSITING_MODE="1",  # there is no GPU
            )
            start(driver, f"--port={self._port}", env=variables)
            until(self._is_listening)
            wanted = {"alwaysMatch": {"proxy": {"proxyType": "direct"}}}
            self._path += "/" + self._ask("", capabilities=wanted)["sessionId"]
            stack.callback(self._ask, "", "DELETE")
            self._resize()
            self._running = stack.pop_all()

    def close(self):
        with self._running:
            self._fetch_problems()

    def open(self, url, is_secure=False):
        self._fetch_problems()
        name = "localhost" if is_secure else "localhost."  # WebKit trusts only the first
        self._ask("/url", url=url.replace("ws://127.0.0.1", f"http://{name}"))
        assert self.evaluate("isSecureContext") == is_secure
        self._ask("/execute/sync", script=_KEEP_PROBLEMS, args=[])

    def evaluate(self, expression):
        script = f"return JSON.stringify({expression} ?? null)"
        return json.loads(self._ask("/execute/sync", script=script, args=[]))

    def perform(self, source):
        self._ask("/actions", actions=[source])

    def _fetch_problems(self):
        self.problems += self.evaluate("window.problems?.splice(0)") or []

    def _resize(self):
        toolbar = self.evaluate("outerHeight - innerHeight")
        self._ask("/window/rect", width=WIDTH, height=HEIGHT + toolbar)
        size = "[innerWidth, innerHeight]"
        until(lambda: self.evaluate(size) == [WIDTH, HEIGHT], lambda: self.evaluate(size))

    def _is_listening(self):
        with socket.socket() as link:
            return link.connect_ex(("127.0.0.1", self._port)) == 0

    def _ask(self, path, method="POST", **parameters):
        connection = http.client.HTTPConnection("127.0.0.1", self._port, timeout=PATIENCE)
        connection.request(method, self._path + path, json.dumps(parameters))
        with connection.getresponse() as response:
            value = json.load(response)["value"]
        connection.close()
        assert response.status == 200, value
        return value
