"""A host moves games between nodes, and a kill of either node loses nothing."""

import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress

from websockets.exceptions import ConnectionClosed, InvalidStatus

from tests import oracle
from tests.classroom import TOKENS
from tests.cluster.machines import IMPATIENT, ending_of
from tests.harness import run, until
from tests.oracle import GLIDER, picture

# The node dies, or its disk fails, at the step that a file beside its data folder names.
FAULTS = """
import errno, os, signal
from lifed.store.transit import TransitStore
def plant(name, step):
    def meet(store, move, when):
        trap = store._folder.parent / f"{when} {name}"
        if trap.exists():
            fault = trap.read_text()
            trap.unlink()
            if fault == "kill":
                os.kill(os.getpid(), signal.SIGKILL)
            with store._changing(move):
                raise OSError(errno.ENOSPC, "No space left on device")
    def faulty(store, move, *more):
        meet(store, move, "before")
        value = step(store, move, *more)
        meet(store, move, "after")
        return value
    setattr(TransitStore, name, faulty)
for name in "read write seal leave accept put_in_place discard".split():
    plant(name, getattr(TransitStore, name))
"""
# Who is killed, at which step, and who has the game afterwards.
KILLS = [
    ("source", "after read", "source"),
    ("source", "before leave", "source"),
    ("source", "after leave", "target"),
    ("source", "before discard", "target"),
    ("target", "after write", "source"),
    ("target", "after seal", "source"),
    ("target", "before accept", "target"),
    ("target", "after accept", "target"),
    ("target", "before put_in_place", "target"),
    ("target", "after put_in_place", "target"),
]


def start(cluster, *names, **details):
    nodes = {name: cluster.node(name, **details) for name in names}
    await_running(cluster.join(nodes[names[0]]), len(names))
    return nodes


def rejoin(cluster, daemon, game, **query):
    def attempt():
        try:
            return cluster.join(daemon, game, **query)
        except (InvalidStatus, ConnectionClosed):
            return None

    return until(attempt)


def holders(nodes, game):
    return [name for name, node in nodes.items() if (node.data_dir / f"{game}.sqlite").exists()]


def in_transit(nodes):
    files = [file for node in nodes.values() for file in node.data_dir.iterdir()]
    return [file for file in files if file.name.startswith(("arriving.", "left.", "accepted."))]


def cells_of(wire):
    return picture(wire.ask("view")["grid"])


def await_running(wire, count):
    until(lambda: sum(each["running"] for each in wire.ask("nodes")["nodes"]) == count)


def test_a_kill_of_either_node_at_each_step_leaves_one_whole_game(cluster):
    nodes = start(cluster, "first", "second", prelude=FAULTS)
    ends, cells = {"source": "first", "target": "second"}, set()
    for number, (killed, step, keeper) in enumerate(KILLS):
        wire, victim = rejoin(cluster, nodes[ends["source"]], "moved"), nodes[ends[killed]]
        cells.add((number, 3))
        assert wire.ask("set", cells=[(number, 3)])["population"] == len(cells)
        await_running(wire, 2)
        (victim.data_dir.parent / step).write_text("kill")
        wire.send(id=1, cmd="relocate", name="moved", node=ends["target"])
        until(victim.process.poll)
        nodes[ends[killed]] = cluster.node(ends[killed], prelude=FAULTS)
        until(lambda: not in_transit(nodes), lambda: f"{in_transit(nodes)}")
        assert holders(nodes, "moved") == [ends[keeper]], step
        for node in nodes.values():
            assert cells_of(rejoin(cluster, node, "moved")) == cells, step
        if keeper == "target":
            ends = {"source": ends["target"], "target": ends["source"]}


def test_a_game_that_has_left_is_never_made_afresh_though_nats_forgets_it(cluster):
    nodes = start(cluster, "first", "second", prelude=FAULTS)
    wire = cluster.join(nodes["first"], "moved")
    wire.ask("set", cells=sorted(GLIDER))
    (cluster.folder / "first" / "after leave").write_text("kill")
    wire.send(id=1, cmd="relocate", name="moved", node="second")
    until(nodes["first"].process.poll)
    nodes["second"].kill()
    cluster.replace_nats(folder="empty-nats")
    nodes["first"] = cluster.node("first")
    assert cluster.refusal(nodes["first"], "moved")[0] == 503
    nodes["second"] = cluster.node("second")
    assert cells_of(rejoin(cluster, nodes["first"], "moved")) == GLIDER
    until(lambda: not in_transit(nodes))
    assert holders(nodes, "moved") == ["second"]


def test_a_host_is_never_told_that_nothing_changed_when_it_may_have(cluster):
    nodes = start(cluster, "first", "second", "third", prelude=FAULTS + IMPATIENT)
    host = cluster.join(nodes["first"])
    for node, game in [("first", "one"), ("third", "two")]:
        cluster.join(nodes[node], game).ask("set", cells=sorted(GLIDER))
    (cluster.folder / "second" / "before accept").write_text("kill")
    [warning] = host.ask("relocate", name="one", node="second")["warnings"]
    assert "one is now second's" in warning
    [listed] = [each for each in host.ask("games")["games"] if each["name"] == "one"]
    assert listed["node"] == "second" and "unavailable" in listed["problem"]
    (cluster.folder / "third" / "after leave").write_text("kill")
    host.send(id=1, cmd="relocate", name="two", node="first")
    assert ending_of(host) == ([], 1012)


def test_an_emptied_node_is_not_needed_for_invitations_or_their_boards(cluster):
    first = cluster.node("first", *TOKENS)
    host = cluster.join(first, token="secret-host")
    [ann] = host.ask("invite", names=["Ann"])["invitations"]
    second = cluster.node("second", *TOKENS)
    await_running(host, 2)
    emptied = host.ask("empty", node="first")
    assert emptied["moved"] == {ann["game"]: "second", "main": "second"}
    assert emptied["remaining"] == [] and "warnings" not in emptied
    first.kill()
    board = cluster.join(second, ann["game"], token=ann["token"])
    assert board.hello["role"] == "host" and board.ask("set", cells=[[0, 0]])["population"] == 1
    assert cluster.join(second, token="secret-host").ask("invite", names=["Bo"])["invitations"]


def test_a_game_arrives_whole_and_its_people_join_again(cluster):
    nodes, relay = start(cluster, "first", "second"), cluster.relay()
    host = cluster.join(nodes["first"], "moved", name="Ann", key="a-key-of-ann-that-is-long")
    viewer = cluster.join(relay, "moved")
    host.ask("new", rows=1500, cols=1500)
    host.ask("random", seed=1)  # so that the store takes several pieces
    host.ask("new", rows=40, cols=40, edge="wrap")
    host.ask("set", cells=sorted(GLIDER))
    host.ask("step", generations=8)
    history = host.ask("history")["entries"]
    moved = host.ask("relocate", name="moved", node="second")
    assert (moved["source"], moved["node"]) == ("first", "second") and "warnings" not in moved
    assert ending_of(host)[1] == ending_of(viewer)[1] == 1012
    assert holders(nodes, "moved") == ["second"] and not in_transit(nodes)
    assert (nodes["second"].data_dir / "moved.sqlite").stat().st_size > 2**18
    host = cluster.join(relay, "moved")
    assert cells_of(host) == oracle.step(GLIDER, 8)
    assert host.ask("history")["entries"] == history
    assert host.hello["status"]["owner"] == "Ann"
    host.ask("play")
    assert host.ask("relocate", name="moved", node="first")["source"] == "second"
    host = cluster.join(nodes["second"], "moved")
    arrived_at = host.hello["status"]["generation"]
    until(lambda: host.ask("status")["generation"] > arrived_at)


def test_edits_that_race_with_moves_are_kept_exactly_if_they_were_not_refused(cluster):
    nodes = start(cluster, "first", "second")
    host = cluster.join(nodes["first"])
    cluster.join(nodes["first"], "busy").ask("new", rows=200, cols=200)
    acknowledged, refused = set(), set()

    def shuttle():
        for target in ["second", "first"] * 3:
            count = len(acknowledged)
            until(lambda count=count: len(acknowledged) > count)
            assert host.ask("relocate", name="busy", node=target)["node"] == target

    with ThreadPoolExecutor(1) as pool:
        moving, cells = pool.submit(shuttle), (divmod(number, 200) for number in range(200**2))
        while not moving.done():
            wire = rejoin(cluster, nodes["second"], "busy")
            with suppress(ConnectionClosed):
                while not moving.done():
                    cell = next(cells)
                    answer = wire.ask("set", cells=[cell])
                    (refused if "code" in answer else acknowledged).add(cell)
        moving.result()
    kept = cells_of(rejoin(cluster, nodes["first"], "busy"))
    assert acknowledged <= kept and not refused & kept


def test_a_duel_moves_with_its_hidden_move(cluster):
    nodes = start(cluster, "first", "second")
    people = [{"name": name, "key": f"the-long-enough-key-of-{name}"} for name in ("Ann", "Bo")]
    ann, bo = (cluster.join(nodes["first"], "duel", **each) for each in people)
    ann.ask("match", kind="duel", seconds=600)
    ann.ask("enlist", team=1)
    bo.ask("enlist", team=2)
    seat = ann.ask("move", cells=[[5, 5]])
    assert cluster.join(nodes["first"]).ask("relocate", name="duel", node="second")["node"]
    ann, bo = (cluster.join(nodes["first"], "duel", **each) for each in people)
    assert ann.ask("seat")["cells"] == seat["cells"] == [[5, 5]]
    assert bo.ask("seat")["cells"] == [] and cells_of(bo) == set()


def test_a_move_that_fails_leaves_the_game_running_where_it_was(cluster):
    nodes = start(cluster, "first", "second", prelude=FAULTS)
    host, wire = cluster.join(nodes["second"]), cluster.join(nodes["first"], "stays")
    wire.ask("set", cells=[[1, 1], [1, 2], [1, 3]])
    wire.ask("play")
    for node, step in [("second", "before write"), ("first", "before leave")]:
        (cluster.folder / node / step).write_text("full")
        refusal = host.ask("relocate", name="stays", node="second")
        assert refusal["code"] == "storage" and "stays at first" in refusal["message"]
        status = cluster.join(nodes["second"], "stays").hello["status"]
        assert status["running"] and status["population"] == 3
    until(lambda: not in_transit(nodes))
    assert holders(nodes, "stays") == ["first"]
    assert host.ask("relocate", name="absent", node="second")["code"] == "not_found"
    assert host.ask("relocate", name="stays", node="absent")["code"] == "not_found"
    assert host.ask("relocate", name="stays", node="first")["source"] == "first"


def test_a_node_is_emptied_from_the_shell_and_takes_games_again(cluster):
    nodes = start(cluster, "first", "second", "third")
    for game in ("one", "two", "damaged"):
        cluster.join(nodes["first"], game).ask("set", cells=sorted(GLIDER))
    nodes["first"].kill()  # which leaves each game's latest edits in its log
    with closing(sqlite3.connect(nodes["first"].data_dir / "damaged.sqlite")) as store:
        store.execute("PRAGMA application_id = 1")
    nodes["first"] = cluster.node("first")

    def shell(*words):
        done = run("lifeclient", "--url", nodes["first"].url, *words)
        assert done.returncode == 0, done.stderr
        return done

    emptied = shell("empty", "first")
    assert "3 games moved, and the node has 1 game" in emptied.stdout
    assert "damaged stays at first" in emptied.stderr
    homes = [home for game in ("main", "one", "two") for home in holders(nodes, game)]
    assert len(homes) == 3 and set(homes) == {"second", "third"}
    assert cells_of(cluster.join(nodes["first"], "two")) == GLIDER
    assert "1 game, running, takes no new games" in shell("nodes").stdout
    host = cluster.join(nodes["first"], "new")
    host.ask("set", cells=[[0, 0]])
    assert holders(nodes, "new") in (["second"], ["third"])
    assert host.ask("relocate", name="one", node="first")["code"] == "conflict"
    host.ask("empty", node="first", undo=True)
    assert "to first" in shell("relocate", "main", "first").stdout
    assert holders(nodes, "main") == ["first"]
