import stat
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from lifeclient.connecting import Address
from lifeclient.keys import kept_secret, with_own_key


def key(url, name=None):
    address, warning = with_own_key(Address.parse(url, name=name))
    assert not warning
    return address.key


def test_one_name_at_one_daemon_has_one_key():
    assert key("localhost:1") == key("127.0.0.1:2") == key("ws://[::1]:3/games/other")
    assert key("https://Life.example") == key("wss://life.example:443/games/other")


def test_other_names_and_other_daemons_get_other_keys():
    urls = ["localhost", "a.example", "a.example:1", "b.example", "ws://a.example:1/class"]
    assert len({key(url, name) for url in urls for name in (None, "Ada", "Bob")}) == 15


def test_a_key_that_was_given_is_kept_and_nothing_is_written(tmp_path):
    assert key("localhost?key=0123456789abcdef") == "0123456789abcdef"
    assert not (tmp_path / "home").exists()


@pytest.mark.parametrize("content", [None, b"", b"12ab\xff"])
def test_the_secret_is_made_once_and_is_private(tmp_path, content):
    path = tmp_path / "secret"
    if content is not None:
        path.write_bytes(content)
    with ThreadPoolExecutor(8) as pool:
        assert len(set(pool.map(kept_secret, [path] * 8))) == 1
    assert sys.platform == "win32" or stat.S_IMODE(path.stat().st_mode) == 0o600


def test_without_a_folder_the_key_lasts_for_one_run(tmp_path):
    (tmp_path / "home").touch()
    (first, warning), (second, _) = (with_own_key(Address.parse("localhost")) for _ in range(2))
    assert first.key != second.key and "Cannot keep a key" in warning
