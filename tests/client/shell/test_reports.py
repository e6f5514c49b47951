import pytest

from lifeclient.shell.reports import as_text, game_line
from lifed.protocol.messages import Event, GameListing, People, Person, Role


@pytest.mark.parametrize(
    ("kind", "summary", "daemon_host", "line"),
    [
        ("say", "look\x1b[2J", False, "Ann says: look?[2J"),
        ("say", "look", True, "Ann says, as host: look"),
        ("mute", "muted Bo", True, "Ann muted Bo"),
        ("clear", "cleared the board", True, "Ann cleared the board at generation 7"),
    ],
)
def test_an_event_is_a_sentence(kind, summary, daemon_host, line):
    event = Event(kind=kind, who="Ann", generation=7, summary=summary, daemon_host=daemon_host)
    assert as_text(event) == f"{line}\n"


def test_hosts_owners_and_the_muted_are_told_apart():
    people = [
        Person(1, "Ms Lee", Role.HOST, None, None, None, daemon_host=True),
        Person(2, "Ann", Role.HOST, None, None, None),
        Person(3, "Bo", Role.VIEWER, None, None, None, muted=True),
    ]
    assert as_text(People(people)) == "   1 host   Ms Lee\n   2 owner  Ann\n   3 muted  Bo\n"


def test_a_game_shows_its_owner_and_what_it_holds():
    game = GameListing("ann", 0, 0, False, 0, owner="Ann", memory=640, disk=3 * 2**19)
    assert game_line(game).endswith("owned by Ann, 1 KiB in memory, 1.5 MiB on disk")
