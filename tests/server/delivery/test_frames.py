import json
import time
import zlib

import pytest

from tests import oracle
from tests.oracle import GLIDER, picture


def test_viewers_see_the_same_true_grid_for_a_seq(wire, game):
    game.place("glider", at=(0, 0))
    viewers = [wire(), wire()]
    for viewer, fps in zip(viewers, (1000, 999), strict=True):
        viewer.ask("watch", fps=fps)
        assert picture(viewer.receive("frame")["grid"]) == GLIDER
    for generation in range(1, 6):
        game.step()
        first, second = (viewer.receive("frame") for viewer in viewers)
        assert first == second
        assert picture(first["grid"]) == oracle.step(GLIDER, generation)


def test_a_full_window_holds_frames_back_and_then_sends_the_newest(wire, game):
    slow, quick = wire(), wire()
    slow.ask("watch", window=1)
    first = slow.receive("frame")
    quick.ask("watch")
    for col in range(5):
        game.set([(0, col)])
        while quick.receive("frame")["population"] <= col:
            pass
    slow.send(id=1, cmd="status")
    assert slow.receive("reply", "frame")["type"] == "reply"
    slow.send(cmd="ack", seq=first["seq"])
    assert slow.receive("frame")["population"] == 5


def test_a_low_fps_is_kept_to_and_the_last_change_arrives(wire, game):
    """However slow the machine, frames come no oftener than asked for."""
    viewer, start = wire(), time.monotonic()
    viewer.ask("watch", fps=2)
    for col in range(30):
        game.set([(0, col)])
    populations = []
    while 30 not in populations:
        populations.append(viewer.receive("frame")["population"])
    assert len(populations) <= 2 + 2 * (time.monotonic() - start)


def test_a_compressed_frame_is_the_same_json(wire):
    plain, packed = wire(), wire()
    plain.ask("watch")
    packed.ask("watch", compress=True)
    while isinstance(data := packed.socket.recv(), str):
        pass
    assert json.loads(zlib.decompress(data)) == plain.receive("frame")


def test_nothing_comes_unasked(wire, game):
    quiet = wire()
    quiet.ask("watch")
    quiet.ask("unwatch")
    game.set([(0, 0)])
    quiet.send(id=1, cmd="status")
    assert quiet.receive()["type"] == "reply"


@pytest.mark.parametrize(
    "view",
    [
        (3, 61, 5, 70),
        (-2, -3, 50, 140),
        (18, 126, 9, 9),
        (-9, 0, 4, 4),
        (0, 200, 3, 3),
        (7, 64, 1, 1),
    ],
)
def test_a_view_may_hang_over_any_edge_and_follows_a_new_board(wire, game, view):
    top, left, rows, cols = view
    client = wire()
    client.ask("watch", top=top, left=left, rows=rows, cols=cols)
    for size in ((20, 130), (9, 65)):
        cells = {
            (row, col) for row in range(size[0]) for col in range(size[1]) if row * col % 7 < 3
        }
        game.new(rows=size[0], cols=size[1])
        game.set(cells)
        while (frame := client.receive("frame"))["population"] != len(cells):
            pass
        assert (frame["top"], frame["left"], frame["scale"]) == (top, left, 1)
        assert frame["grid"] == [
            "".join("X" if (top + row, left + col) in cells else "." for col in range(cols))
            for row in range(rows)
        ]
