"""The peer: `websockets.broadcast` with default settings. It sends the lines of a file in turn."""

import asyncio
import itertools
import sys
from pathlib import Path

from websockets.asyncio.server import broadcast, serve

from lifed.server.net.listening import raise_open_file_limit


async def main(frames: list[str]) -> None:
    async with serve(lambda viewer: viewer.wait_closed(), "127.0.0.1", 0, backlog=4096) as server:
        print(f"ws://127.0.0.1:{server.sockets[0].getsockname()[1]}", flush=True)
        await asyncio.to_thread(sys.stdin.readline)
        for frame in itertools.islice(frames, 200):
            broadcast(server.connections, frame)
            await asyncio.sleep(0.1)


if __name__ == "__main__":
    raise_open_file_limit(10_000)
    asyncio.run(main(Path(sys.argv[1]).read_text().splitlines()))
