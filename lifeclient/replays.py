"""A finished match as a GIF. It only reads, so a viewer can make one too."""

import asyncio
from pathlib import Path

from lifeclient.client import Client, OnProgress
from lifed.base.errors import LifeError
from lifed.base.geometry import Region
from lifed.console import images
from lifed.console.files import check_writable

MOST_FRAMES = 500
_FRAME_SECONDS = 0.05
_RESULT_SECONDS = 2  # for which the last board stays, before the GIF begins again


async def save_replay(
    client: Client,
    path: Path,
    on_progress: OnProgress | None = None,
    cell_size: int | None = None,
    most_frames: int = MOST_FRAMES,
) -> int:
    """Write the last finished match in its teams' colours, and give the number of frames.

    A longer match than `most_frames` has generations left out evenly. A PNG gets the last board.
    """
    if not images.is_image(path):
        raise LifeError("bad_request", "a match is saved as a .gif, or its last board as a .png")
    check_writable(path)
    last = await client.replay()
    palette = (await client.status()).palette
    generations = _spread(last.generation, most_frames if images.is_animation(path) else 1)
    squares = Region(0, 0, len(last.grid), len(last.grid[0]))
    writer = images.ImageWriter(squares, cell_size, len(generations))
    for number, generation in enumerate(generations):
        view = await client.replay(generation)
        writer.add_states(view.states or [], palette, number * _FRAME_SECONDS)
        if on_progress:
            on_progress(number + 1, len(generations))
    if view != last:
        raise LifeError("conflict", "another match has finished meanwhile: save that one instead")
    writer.add_states(last.states or [], palette, number * _FRAME_SECONDS + _RESULT_SECONDS / 2)
    await asyncio.to_thread(writer.save, path)
    return len(generations)


def _spread(last: int, most: int) -> list[int]:
    """Up to `most` generations at equal distances, from the start to `last`."""
    count = min(most, last + 1)
    if count == 1:
        return [last]
    return [last * place // (count - 1) for place in range(count)]
