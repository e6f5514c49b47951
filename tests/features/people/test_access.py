import pytest
from websockets.exceptions import ConnectionClosed, InvalidStatus

from lifeclient import LifeError, connect_blocking
from lifed.protocol.commands import COMMANDS
from tests.classroom import ROLES, TOKENS
from tests.cycling import UPWARDS
from tests.harness import IS_WINDOWS, Daemon, run
from tests.nginx import nginx_before

LEAST_ROLE = {
    "viewer": "status cancel inspect export view watch unwatch patterns identify history games "
    "explain cursor who share rename ping wall puzzles seat preview replay ladder census about "
    "stamps gif lobby matches transcript review profile daily assignments work populations "
    "outcomes origin parent",
    "player": "play stop step speed clear set place random load erase undo redo rewind restore "
    "fork revert say attempt check enlist move ready rematch transform reset stride "
    "takeback putback start resign",
    "host": "new rule lock delete remove invite mute dismiss restrict purge spotlight assign "
    "gradebook collect appoint report match abandon nodes relocate empty",
}
FIELDS = {
    "cancel": {"request": 1},
    "rename": {"name": "ada"},
    "speed": {"rate": 5},
    "stride": {"generations": 2},
    "transform": {"flip": "vertical"},
    "set": {"cells": [[0, 0]]},
    "place": {"pattern": "block"},
    "inspect": {"pattern": "block"},
    "load": {"text": "0 0"},
    "rule": {"rule": "Life"},
    "rewind": {"back": 0},
    "restore": {"entry": 1},
    "fork": {"name": "main"},
    "delete": {"name": "absent"},
    "outcomes": {"pattern": "block", "at": [9, 9], "exactly": True},
    "origin": {"at": [30, 30]},
    "explain": {"at": [0, 0]},
    "lock": {"locked": False},
    "restrict": {"restricted": False},
    "revert": {"entry": 10**6},
    "match": {"kind": "duel", "computer": 3},
    "start": {"kind": "duel", "computer": 3},
    "move": {"cells": []},
    "relocate": {"name": "main", "node": "other"},
    "empty": {"node": "other"},
    "transcript": {"match": "absent"},
    "review": {"match": "absent"},
    "profile": {"person": "nobody"},
    "appoint": {"person": "nobody", "role": "host"},
    "say": {"text": "hello"},
    **{name: {"person": "nobody"} for name in ("remove", "mute", "dismiss", "purge")},
}
# What these get when they are allowed, given the fields above.
NOT_FOUND = "delete remove mute dismiss purge revert attempt check report "
NOT_FOUND += "collect work appoint transcript review profile origin "
NOT_FOUND += "enlist move ready preview replay abandon rematch stamps gif resign takeback putback"
REFUSALS = {
    "fork": "conflict",
    "assign": "bad_request",
    "match": "bad_request",
    "start": "bad_request",
} | dict.fromkeys(NOT_FOUND.split(), "not_found")
REFUSALS |= {"relocate": "unsupported", "empty": "unsupported"}


@pytest.fixture(scope="module")
def daemon(tmp_path_factory):
    guarded = Daemon(tmp_path_factory.mktemp("guarded"), *TOKENS)
    yield guarded
    guarded.stop()
    assert "secret" not in guarded.log and "Traceback" not in guarded.log


@pytest.fixture
def host(wire, url):
    return wire(f"{url}?token=secret-host")


@pytest.mark.parametrize("locked", [False, True])
@pytest.mark.parametrize("role", ROLES)
def test_every_command_under_every_role(wire, url, host, role, locked):
    host.ask("lock", locked=locked)
    client = wire(url, additional_headers={"Authorization": f"Bearer secret-{role}"})
    assert client.hello["role"] == role
    codes = {
        name: client.ask(name, **FIELDS.get(name, {})).get("code")
        for name in COMMANDS
        if name not in ("ack", "seek", "challenge")  # for those, this client lacks a key
    }
    allowed = {name for name, code in codes.items() if code != "forbidden"}
    assert {name: codes[name] for name in allowed} == {name: REFUSALS.get(name) for name in allowed}
    expected = {
        name for least in ROLES[: ROLES.index(role) + 1] for name in LEAST_ROLE[least].split()
    }
    if locked and role == "player":
        expected = {
            *LEAST_ROLE["viewer"].split(),
            *["fork", "say", "move", "ready", "start", "resign"],
        }
    assert allowed == expected - ({"enlist"} if locked else set())


@pytest.mark.parametrize("role", ROLES)
def test_the_forms_with_states_need_the_same_roles(wire, url, host, role):
    client = wire(f"{url}?token=secret-{role}")
    forms = [
        ("viewer", "view", {"states": True}),
        ("player", "set", {"cells": [[0, 0]], "state": 1}),
        ("host", "new", {"shape": "K9*,9"}),
        ("host", "rule", {"text": UPWARDS}),
        ("host", "load", {"text": f"x=1,y=1,rule=Cycling\nB!\n{UPWARDS}"}),
    ]
    for least, cmd, fields in forms:
        is_allowed = ROLES.index(role) >= ROLES.index(least)
        assert client.ask(cmd, **fields).get("code") == (None if is_allowed else "forbidden")


@pytest.mark.parametrize("query", ["", "?token=", "?token=secret-hos", "?token=%ff%00"])
def test_no_token_or_a_wrong_one_gets_401(wire, url, daemon, query):
    with pytest.raises(InvalidStatus, match="401"):
        wire(url + query)
    assert [daemon.get(path + query).status for path in ("/metrics", "/healthz")] == [401, 200]


def test_a_refusal_names_its_own_cause(daemon):
    for path, token, status, cause in [
        ("/", "", 401, "needs a token"),
        ("/", "stale", 401, "token is wrong"),
        ("/games/Second", "", 404, "a-z"),
        ("/games/absent?create=false", "secret-host", 404, "no game named absent"),
    ]:
        response = daemon.get(path, Authorization=f"Bearer {token}")
        assert response.status == status and cause in response.text


def test_the_page_is_served_behind_a_proxy_with_a_login_of_its_own(daemon):
    assert daemon.get("/", Authorization="Basic YTpi").status == 200


def test_a_viewer_cannot_start_a_game(url):
    with pytest.raises(LifeError, match="no game named"):
        connect_blocking(url, token="secret-viewer")


def test_roles_follow_effects(wire, url, host):
    player = wire(f"{url}?token=secret-player")
    host.ask("rule", rule="HighLife")
    for name, fields in [
        ("undo", {}),
        ("restore", {"entry": 1}),
        ("load", {"text": "x = 1, y = 1\no!"}),
        ("load", {"text": "1\nX.\n.."}),
        ("load", {"text": "99 99", "grow": True}),
    ]:
        assert player.ask(name, **fields)["code"] == "forbidden"
    assert player.ask("load", text="1 1")["population"] == 1


def test_a_viewers_stop_ends_nobodys_step(wire, url, host):
    viewer = wire(f"{url}?token=secret-viewer")
    host.ask("new", edge="wrap")
    host.ask("place", pattern="glider")
    host.send(id=1, cmd="step", generations=10**15, progress=True)
    host.receive("progress")
    assert viewer.ask("stop")["code"] == "forbidden"
    assert [host.receive()["type"] for _ in range(3)] == ["progress"] * 3


def test_a_hosts_stop_ends_anyones_identify_and_a_players_does_not(wire, url, host):
    host.ask("new", edge="unbounded")
    host.ask("place", pattern="gosper-glider-gun")
    viewer, player = (wire(f"{url}?token=secret-{role}") for role in ("viewer", "player"))
    viewer.send(id=1, cmd="identify", limit=10**6, progress=True)
    viewer.receive("progress")
    player.ask("stop")
    assert [viewer.receive()["type"] for _ in range(3)] == ["progress"] * 3
    host.ask("stop")
    assert viewer.receive("error")["message"].endswith("the game was stopped")


def test_locking_ends_a_players_long_step(wire, url, host):
    host.ask("new", edge="wrap")
    host.ask("place", pattern="glider")
    player = wire(f"{url}?token=secret-player")
    player.send(id=1, cmd="step", generations=10**15, progress=True)
    player.receive("progress")
    assert "code" not in host.ask("lock")
    assert player.receive("reply")["result"]["completed"] is False


def test_the_maker_of_a_fork_is_host_there_and_nowhere_else(wire, url, host):
    name = host.hello["game"]
    wire(f"{url}?token=secret-player&key={'ada' * 8}").ask("fork", name=f"{name}-copy")
    roles = [("player", "ada"), ("player", "bob"), ("viewer", "ada"), ("host", "teacher")]
    maker, *others = (
        wire(f"{url}-copy?token=secret-{role}&name={who}&key={who * 8}") for role, who in roles
    )
    assert [each.hello["role"] for each in (maker, *others)] == ["host", "player", "viewer", "host"]
    assert "code" not in maker.ask("rule", rule="Seeds")
    assert maker.ask("delete", name=name)["code"] == "forbidden"
    assert maker.ask("remove", person="teacher")["code"] == "forbidden"
    maker.ask("remove", person="bob")
    with pytest.raises(ConnectionClosed, match="4002"):
        others[0].receive()


@pytest.mark.parametrize("name", ["", "teacher"])
def test_a_hosts_fork_has_no_maker_to_pass_for(wire, url, name):
    host = wire(f"{url}?token=secret-host&name={name}")
    host.ask("fork", name=f"{host.hello['game']}-copy")
    player = wire(f"{url}-copy?token=secret-player&name={name}")
    assert player.hello["role"] == "player"
    assert player.ask("delete", name=player.hello["game"])["code"] == "forbidden"


def printed_addresses(daemon, count):
    return [daemon.process.stdout.readline().split() for _ in range(count)]


@pytest.mark.parametrize("options", [["--auth"], ["--allow-host", "life.test"]])
def test_tokens_are_made_once_and_kept_private(start_daemon, options):
    daemon = start_daemon(*options)
    addresses = printed_addresses(daemon, 3)
    for role, address in addresses:
        with connect_blocking(address) as game:
            assert game.hello.role == role
    if not IS_WINDOWS:  # which has no modes: there a file takes the rights of its folder
        assert (daemon.data_dir / "tokens").stat().st_mode & 0o777 == 0o600
    assert daemon.get("/metrics").status == 401
    daemon.stop()
    assert printed_addresses(start_daemon(*options, port=daemon.port), 3) == addresses


def test_another_address_needs_tokens_and_prints_hosts_that_pass(start_daemon):
    daemon = start_daemon("--host", "0.0.0.0")
    assert daemon.get("/metrics").status == 401
    while "127.0.0.1" not in (address := printed_addresses(daemon, 1)[0][1]):
        pass  # the machine's other addresses come first
    with connect_blocking(address) as game:
        assert game.status().rows == 40


def test_tls(start_daemon, certificate, tmp_path):
    daemon = start_daemon("--tls-cert", certificate, "--tls-key", tmp_path / "key.pem")
    assert daemon.url.startswith("wss://")
    words = "--url", f"wss://localhost:{daemon.port}", "watch", "--frames", 1
    assert run("lifeclient", *words, SSL_CERT_FILE=certificate).stdout.count(".") == 3200
    assert "set SSL_CERT_FILE" in run("lifeclient", *words).stderr


def test_the_nginx_recipe(start_daemon, certificate, tmp_path):
    with nginx_before(start_daemon("--allow-host", "localhost", *TOKENS), tmp_path) as site:
        words = "--url", f"{site}/games/a", "place", "glider"
        assert "needs a token" in run("lifeclient", *words, SSL_CERT_FILE=certificate).stderr
        done = run("lifeclient", "--token", "secret-player", *words, SSL_CERT_FILE=certificate)
        assert "population 5" in done.stdout
