"""A real nats-server and real daemons, all on loopback."""

import socket
import subprocess
from urllib.parse import urlencode

from tests.harness import Daemon, Wire, free_port, required, until


class Nats:
    def __init__(self, folder, *options, port=None):
        self.port = port or free_port()
        self.url = f"nats://127.0.0.1:{self.port}"
        fixed = ["-js", "-a", "127.0.0.1", "-p", self.port, "-sd", folder]
        command = [required("nats-server"), *map(str, [*fixed, *options])]
        self.process = subprocess.Popen(
            command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
        )
        until(self._listens)

    def _listens(self):
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", self.port)) == 0

    def kill(self):
        self.process.kill()
        self.process.wait()


class Cluster:
    """Each node has a folder of its name, so starting a name again brings its games back."""

    def __init__(self, folder):
        self.folder = folder
        self.nats = Nats(folder / "nats")
        self._daemons, self._wires = [], []

    def node(self, name, *options, folder=None, **details):
        home = self.folder / (folder or name)
        home.mkdir(exist_ok=True)
        self._daemons.append(
            Daemon(home, "--nats", self.nats.url, "--node", name, *options, **details)
        )
        return self._daemons[-1]

    def relay(self, name="relay", *options):
        return self.node(name, "--relay", *options)

    def join(self, daemon, game="main", **query):
        self._wires.append(Wire(f"{daemon.url}/games/{game}?{urlencode(query)}"))
        return self._wires[-1]

    def close(self):
        """It gives all the daemons' logs."""
        for daemon in self._daemons:
            daemon.kill()
        self.nats.kill()
        for wire in self._wires:
            wire.socket.close()
        return "".join({daemon.log for daemon in self._daemons})
