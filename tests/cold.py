"""Daemons for which nothing has been compiled, and whose compiler waits until a test lets it go."""

from tests.harness import Wire

BLINKER = [[1, 0], [1, 1], [1, 2]]
_GATE = """
import os, pathlib, time
folder = pathlib.Path(__file__).parent
(folder / f"{os.getpid()}.started").touch()
while not (folder / "open").exists():
    if (folder / "fail").exists() or os.getppid() != int(os.environ["DAEMON_ID"]):
        os._exit(3)
    time.sleep(0.02)
"""


class Cold:
    """`prelude` is for `Daemon`. Only the processes that such a daemon starts meet the gate."""

    def __init__(self, folder):
        self.cache, self._gate = folder / "kernels", folder / "gate"
        self._gate.mkdir()
        (self._gate / "sitecustomize.py").write_text(_GATE)
        self.prelude = (
            f"import os, sys; sys.path.insert(0, {str(self._gate)!r})\n"
            "os.environ['DAEMON_ID'] = str(os.getpid())\n"
            f"os.environ['NUMBA_CACHE_DIR'] = {str(self.cache)!r}"
        )

    @property
    def compilers(self):
        """The ids of all that have been started."""
        return {int(file.stem) for file in self._gate.glob("*.started")}

    def let_go(self):
        (self._gate / "open").touch()

    def fail(self):
        (self._gate / "fail").touch()


def large_board(url):
    """One that has no stand-in, under the rule whose kernel is the quickest to compile."""
    wire = Wire(url)
    wire.ask("new", rows=600, cols=600, rule="Immigration")
    wire.ask("set", cells=BLINKER)
    return wire


def store_with_steps_to_replay(url):
    """After a kill, this running game cannot be opened without a kernel."""
    wire = large_board(url)
    wire.ask("step")
    wire.ask("play")
