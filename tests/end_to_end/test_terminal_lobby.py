"""Finding a game, the archive, a review and the day's puzzle, in real terminals of 80 by 24."""

import re
import secrets

from lifeclient import connect_blocking
from tests.end_to_end.terminal import DOWN, ENTER, ESCAPE, UP
from tests.end_to_end.test_terminal_matches import BLINKER, shows_row
from tests.harness import until

SOON_OFFERED = "from lifed.matches.lobby import seeking\nseeking.OFFER_SECONDS = 1"


def someone(url, name, **options):
    return connect_blocking(url, name=name, key=secrets.token_hex(16), **options)


def test_a_seek_offers_the_computer_and_goes_on_until_it_finds_someone(open_terminal, start_daemon):
    url = start_daemon(prelude=SOON_OFFERED).url
    ada = open_terminal("--name", "Ada", url=url)
    with someone(url, "Bob") as bob:
        ada.type(f"&an opp{ENTER}")
        until(lambda: bob.lobby().seeking)
        ada.type(ESCAPE)
        until(lambda: not bob.lobby().seeking)
        ada.type(f"&an opp{ENTER}")
        ada.shows("& and Enter plays the computer meanwhile")
        ada.type(f"&{ENTER}")
        ada.shows("computer, level 1", "Still looking")
        ada.type("&half a word")
        bob.seek()
        ada.shows("Bob", "  rated", "Round 1 of 16")
        assert "looking" not in ada.text and "half a word" not in ada.text
        ada.type("xy")
        ada.shows("aborted")
        ada.type("l")
        ada.shows("& Match ", "40x80")


def test_a_challenge_finds_its_person_and_the_bell_tells_of_a_turn(open_terminal, start_daemon):
    url = start_daemon().url
    ada = open_terminal("--name", "Ada", url=url)
    with someone(url, "Robo", bot=True) as robo:
        ada.type("&")
        ada.shows("Online: 1")
        robo.lobby(watch=True)
        ada.shows("Bots", "[bot] Robo")
        robo.challenge("Ada")
        ada.shows("[bot] Robo challenges you: Ctrl-G")
        ada.until(lambda: ada.text and "challenges you" in ada.screen.title)
        ada.type("\x07")
        ada.shows("Enter: Accept")
        ada.type("x")
        ada.shows("& Match ")
        ada.hides("challenges you")
    ada.type(f"&friend{ENTER}{ENTER}")
    ada.shows("Whoever opens your link first", "/games/match--")
    link = re.search(r"http://\S+", ada.text)[0]
    ada.type("i")
    ada.shows("Show the QR code")
    ada.type(f"qr{ENTER}")
    ada.shows("█ █▀▀▀█ █")
    ada.escape("QR code  (")
    bob = open_terminal("--name", "Bob", url=link, first="Ada challenges you to Turns")
    bob.type(ENTER)
    bob.shows("Round 1 of 16", "You are ")
    first, second = (bob, ada) if "You are Blue" in bob.text else (ada, bob)
    first.writes(b"\x1b]2;Your move - Life\x07\x07")
    assert b"Your move - Life" not in second.output
    first.type(BLINKER + ENTER)
    second.writes(b"\x1b]2;Your move - Life\x07\x07")
    first.until(lambda: first.text and not first.screen.title)


def test_a_game_is_reviewed_tried_again_and_found_in_the_archive(open_terminal, game, url):
    game.match("turns", computer=1, rounds=2)
    game.speed("max")
    terminal = open_terminal("--name", "Reviewer", first="J Join")
    terminal.type("j")
    terminal.shows("YOUR MOVE")
    terminal.type(f" {ENTER}")
    terminal.shows("V Review")
    terminal.type("v")
    terminal.shows("[] played", "Blue's move 1 gained +0", "the costliest")
    terminal.until(lambda: "██" in "".join(line[:50] for line in terminal.text.splitlines()[:20]))
    terminal.type(DOWN)
    terminal.shows("Orange's move 2 gained")
    terminal.type("ct")
    terminal.shows("Round 1 of 2", "YOUR MOVE")
    terminal.type("l")
    terminal.shows("Blue's move 1 gained +0")
    terminal.type(f"l&my{ENTER}")
    terminal.shows("No rating yet", "Reviewer v computer 1")
    terminal.type(ENTER)
    terminal.shows("You were Blue", "REPLAY")
    terminal.type("l")
    terminal.shows("Reviewer v computer 1")


def test_an_old_link_shows_its_match_from_the_archive(open_terminal, game, daemon):
    game.match("duel", rows=8, cols=12, computer=2, rounds=2, generations=2)
    game.speed("max")
    until(lambda: game.status().match.outcome)
    link = f"{daemon.url}/games/match--{game.status().match.id}"
    terminal = open_terminal(url=link, first="From the archive")
    terminal.shows("computer, level 1", "REPLAY 4 of 4")
    terminal.type(UP * 2)
    terminal.shows("REPLAY 0 of 4", "[][]")
    terminal.type("l")
    terminal.shows("& Match ")


def test_the_days_puzzle_is_scored_beside_the_computer(open_terminal, game):
    terminal = open_terminal("--name", "Puzzler")
    terminal.type("!")
    terminal.shows("The day's puzzle")
    terminal.type(ENTER)
    shows_row(terminal, "The computer's", str(game.daily().computer))
    terminal.shows("YOUR MOVE: 5 cells left", "Forecast")
    score = re.search(r"Forecast +(\S+)", terminal.text)[1]
    terminal.type(f"{ENTER}y")
    shows_row(terminal, "Your best today", score)
    shows_row(terminal, "Your streak, in days", "1")
    assert "wins" not in terminal.text
    terminal.type("r")
    terminal.shows("YOUR MOVE: 5 cells left")
