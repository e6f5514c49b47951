import subprocess
import sys

from lifeclient import connect_blocking
from tests.harness import IS_WINDOWS, PATIENCE, environment, free_port

# It starts a daemon, and when told, signals all that shares its terminal, as closing one does.
FIRST_PLAYER = """
import asyncio, os, signal, sys, time
from lifeclient.connecting import Address
from lifeclient.tui.autostart import join_or_start

async def play():
    client, started = await join_or_start(Address(sys.argv[1]), {})
    print(started, flush=True)
    sys.stdin.readline()
    os.kill(0, signal.CTRL_C_EVENT if sys.platform == "win32" else signal.SIGHUP)
    await asyncio.sleep(600)

asyncio.run(play())
"""


def test_a_started_daemon_outlives_its_first_terminal():
    url = f"ws://127.0.0.1:{free_port()}"
    with subprocess.Popen(
        [sys.executable, "-c", FIRST_PLAYER, url],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        text=True,
        env=environment(),
        start_new_session=True,
        creationflags=subprocess.CREATE_NO_WINDOW if IS_WINDOWS else 0,
    ) as first:
        try:
            assert first.stdout.readline() == "True\n"
            with connect_blocking(url) as second:
                first.communicate("\n", PATIENCE)
                assert second.place("glider").population == 5
        finally:
            first.kill()
