"""The documentation's examples are run as they stand."""

import json
import re
import shlex
import subprocess
import sys

import pytest

from lifed.base.errors import CODES
from lifed.matches.rules.terms import DEFAULT_TERMS
from lifed.protocol.closings import CLOSINGS
from tests.harness import PATIENCE, ROOT, run
from tools import manual_tables

PROTOCOL = (ROOT / "docs/protocol.md").read_text()
PROGRAMMING = (ROOT / "docs/programming.md").read_text()
PLAYING = (ROOT / "docs/playing.md").read_text()
EXPLORING = (ROOT / "docs/exploring.md").read_text()


def blocks(page, language):
    found = re.findall(f"```{language}\n(.*?)```", page, re.DOTALL)
    assert found
    return found


@pytest.mark.parametrize("transcript", blocks(PROTOCOL, "transcript"), ids=lambda text: text[:40])
def test_transcript(transcript, start_daemon, wire):
    client = wire(start_daemon().url)
    for line in transcript.splitlines():
        arrow, text = line[0], line[2:]
        if arrow == "→":
            client.socket.send(text)
            continue
        expected = json.loads(text)
        if expected["type"] == "hello":
            assert client.hello | {"may": [*client.hello["may"][:2], "..."]} == expected
            continue
        # These are coalesced, so their place in the order is not fixed.
        passed_over = {"status", "seat", "standing"} - {expected["type"]}
        while (message := client.receive())["type"] in passed_over:
            pass
        message.pop("may", None)
        assert message == expected


@pytest.mark.parametrize("name", manual_tables.TABLES)
def test_the_tables_of_commands_and_keys_are_current(name):
    page = (ROOT / "docs" / name).read_text()
    assert page == manual_tables.current(name), "run python tools/manual_tables.py"
    assert "|`outcomes`|" in page or "|`W`|What if?" in page


def test_the_protocol_page_lists_every_reason():
    assert [each for each in (*CODES, *CLOSINGS) if f"`{each}`" not in PROTOCOL] == []


def test_the_python_examples_run_in_turn_and_again(url):
    program = "".join(blocks(PROGRAMMING, "python") * 2)
    program = program.replace("ws://127.0.0.1:3323", url)
    done = subprocess.run(
        [sys.executable, "-c", program], capture_output=True, text=True, timeout=PATIENCE
    )
    assert done.stderr == ""
    assert done.stdout.splitlines() == re.findall(r"# prints: (.*)", program)


def test_the_building_example_ends_as_it_says(url):
    [example] = [block for block in blocks(EXPLORING, "sh") if "--game eater" in block]
    commands = example.replace("lifeclient --game eater ", "")
    done = run("lifeclient", "--url", url, "--json", "script", "-", stdin=commands)
    assert done.stderr == ""
    *_, crashed, _, _, census = map(json.loads, done.stdout.splitlines())
    assert (crashed["generation"], crashed["population"]) == (200, 0)
    assert [(each["name"], each["count"]) for each in census["objects"]] == [("eater 1", 1)]


def test_the_questions_page_goes_from_a_soup_to_a_synthesis(url):
    page = (ROOT / "docs/questions.md").read_text()
    commands = re.sub(r"lifeclient --game ship | > \S+", "", "".join(blocks(page, "sh")))
    done = run("lifeclient", "--url", url, "script", "-", stdin=commands)
    assert "8 cells at generation 355 make the ship" in done.stdout
    assert "2 gliders become a blinker" in done.stdout


def test_the_lesson_runs_from_the_shell(room, tmp_path):
    url = f"{room.daemon.url}?token=secret-host"
    for line in "".join(blocks((ROOT / "docs/teaching.md").read_text(), "sh")).splitlines():
        done = run(*shlex.split(line, comments=True), cwd=tmp_path, LIFECLIENT_URL=url)
        assert done.returncode == 0, (line, done.stderr)
    assert done.stdout.splitlines()[1:] == ["Ann,no,,0", "Bo,no,,0", "Cy Ek,no,,0"]


def test_the_matches_page_gives_the_default_terms():
    for name in ("budget", "generations", "seconds"):
        [row] = re.findall(
            rf"^\| `--{name}`:.*?\| (.*?) \| (.*?) \| (.*?) \|", PLAYING, re.MULTILINE
        )
        assert row == tuple(f"{getattr(terms, name):,g}" for terms in DEFAULT_TERMS.values())


def test_every_link_between_pages_leads_to_a_heading():
    for page in [ROOT / "README.md", *(ROOT / "docs").glob("*.md")]:
        for name, anchor in re.findall(r"\]\(([\w/]+\.md)?(?:#([\w-]+))?\)", page.read_text()):
            target = (page.parent / name if name else page).read_text()
            headings = [re.sub(r"[^\w -]", "", each) for each in re.findall("(?m)^#+ (.*)", target)]
            assert anchor in ["", *(each.lower().replace(" ", "-") for each in headings)], page


def test_the_assignments_page_points_at_real_code():
    page = (ROOT / "docs/learning.md").read_text()
    places = re.findall(r"`(\w+)` in \[.*?\]\(\.\./(.*?)\)", page)
    assert len(places) > 8
    for name, path in places:
        assert re.search(rf"(def |class |^){name}\b", (ROOT / path).read_text(), re.MULTILINE), name


def test_every_option_that_the_hosting_page_names_is_the_daemons():
    named = set(re.findall(r"`(--[a-z-]+)[ `]", (ROOT / "docs/hosting.md").read_text()))
    assert len(named) > 25
    assert named - {"--name"} <= set(re.findall(r"--[a-z-]+", run("lifed", "--help").stdout))
