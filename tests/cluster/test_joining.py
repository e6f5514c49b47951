"""A node joins with its stored games, or is refused and touches none."""

from concurrent.futures import ThreadPoolExecutor

from tests.classroom import TOKENS
from tests.harness import Daemon, assert_refused, run, until
from tests.oracle import GLIDER, picture


def store_alone(cluster, folder, *games):
    """Make games in a lone daemon, which is killed so that their logs stay too."""
    (cluster.folder / folder).mkdir()
    alone = Daemon(cluster.folder / folder)
    for game in games:
        cluster.join(alone, game).ask("set", cells=sorted(GLIDER))
    alone.kill()
    return alone.data_dir


def stores_in(folder):
    return {file.name: file.read_bytes() for file in folder.glob("*.sqlite*")}


def assert_cannot_join(cluster, folder, name, cause, *options):
    before = stores_in(folder)
    joining = ["--nats", cluster.nats.url, "--node", name, "--data-dir", folder, "--port", 0]
    assert_refused(run("lifed", *joining, *options), 1, cause)
    assert stores_in(folder) == before


def test_stored_games_come_along_unless_a_name_clashes(cluster):
    store_alone(cluster, "first", "main", "old")
    clashing = store_alone(cluster, "second", "main", "old", "other")
    first = cluster.node("first")
    assert_cannot_join(cluster, clashing, "second", "main (at first), old (at first)")
    host = cluster.join(first)
    assert [(each["name"], each["games"]) for each in host.ask("nodes")["nodes"]] == [("first", 2)]
    for file in [*clashing.glob("main.*"), *clashing.glob("old.*")]:
        file.rename(file.with_name(f"second-{file.name}"))
    second = cluster.node("second")
    for daemon, game in [(first, "other"), (first, "second-main"), (second, "old")]:
        assert picture(cluster.join(daemon, game).ask("view")["grid"]) == GLIDER


def test_a_node_that_does_not_fit_is_refused(cluster):
    folder = store_alone(cluster, "stranger", "its-own")
    first = cluster.node("first", *TOKENS)
    cluster.relay("relay", *TOKENS)
    cluster.join(first, token="secret-host").ask("set", cells=[[0, 0]])
    for name, options in [("first", []), ("first", ["--relay"]), ("relay", [])]:
        assert_cannot_join(cluster, folder, name, "is running already", *TOKENS, *options)
    other_tokens = [word.replace("secret-host", "another-host") for word in TOKENS]
    assert_cannot_join(cluster, folder, "second", "other role tokens", *other_tokens)
    assert_cannot_join(cluster, folder, "second", "other role tokens")
    first.kill()
    assert_cannot_join(cluster, folder, "first", "another data folder", *TOKENS)
    host = cluster.join(cluster.node("first", *TOKENS), token="secret-host")
    assert host.hello["status"]["population"] == 1


def test_a_new_game_has_one_owner_and_an_unused_name_is_freed(cluster):
    nodes = [cluster.node("first"), cluster.node("second")]

    def stores(game):
        return [(node.data_dir / f"{game}.sqlite").exists() for node in nodes]

    cluster.join(nodes[0], "looked-at").socket.close()
    with ThreadPoolExecutor(2) as pool:
        for game in (f"race-{number}" for number in range(10)):
            wires = list(pool.map(cluster.join, nodes, [game, game]))
            populations = [wires[row].ask("set", cells=[[row, 0]])["population"] for row in (0, 1)]
            assert populations == [1, 2] and sum(stores(game)) == 1
    cluster.join(nodes[0], "deleted").ask("set", cells=[[0, 0]])
    assert "code" not in cluster.join(nodes[0]).ask("delete", name="deleted")
    wire = cluster.join(nodes[1], "deleted")
    wire.ask("set", cells=[[0, 0]])
    assert stores("deleted") == [False, True]
    until(lambda: "code" not in wire.ask("fork", name="looked-at"))
    assert stores("looked-at") == [False, True]
