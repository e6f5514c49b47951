"""The terminal game, or one command and out."""

import argparse
import io
import sys
from collections.abc import Iterable

from lifeclient.blocking import BlockingClient
from lifeclient.connecting import DEFAULT_URL, Address, Disconnected, GameUnavailable, ProxyFailed
from lifeclient.keys import with_own_key
from lifeclient.shell import record, reports
from lifeclient.shell.commands import HELP
from lifeclient.shell.scripts import prepare, run_script
from lifed.base.errors import LifeError
from lifed.base.limits import TRANSIENT_PREFIX
from lifed.base.text import decoded, plain, quoted
from lifed.console.arguments import Exit, Parser, UsageError, complain, exit_status
from lifed.console.files import read_file, user_path
from lifed.protocol.messages import Error


def main() -> int:
    if isinstance(sys.stdout, io.TextIOWrapper):
        # Files are read as UTF-8, and Windows would write a redirected one in its code page.
        sys.stdout.reconfigure(encoding=None if sys.stdout.isatty() else "utf-8", errors="replace")
    return exit_status("lifeclient", lambda: _run(sys.argv[1:]))


def _run(arguments: list[str]) -> int:
    parser = _parser()
    options, words = parser.parse_known_args(arguments)
    if words[:1] in (["-h"], ["--help"], ["help"]):
        parser.print_help()
    if words and words[0].startswith("-"):
        raise UsageError(f"unknown option {quoted(words[0])}")
    try:
        address = Address.parse(
            options.url or DEFAULT_URL,
            options.game,
            options.name,
            options.token,
            options.key,
            options.bot,
        )
    except LifeError as error:
        raise UsageError(error.message) from None
    if words:  # the terminal shows this warning itself
        address, warning = with_own_key(address)
        if warning:
            complain("lifeclient", warning)
    try:
        if not words:
            _play(address, options)
        elif words[0] == "script":
            _script(address, words[1:], options.json)
        elif words[0] == "tournament":
            from lifeclient.tournament.command import run_tournament  # others start sooner without

            run_tournament(words[1:], address if options.url else None, options.json)
        else:
            run = prepare(words, options.json)
            with _connect(address) as client:
                run(client)
    except Disconnected as error:
        complain("lifeclient", error)
        return Exit.NO_DAEMON
    except LifeError as error:
        if options.json:
            print(reports.as_json(Error.of(None, error)))
        if error.reason == "no_such_game" and address.game in error.message:
            raise _pointing_to_the_archive(error, address.game) from None
        raise
    return Exit.DONE


def _pointing_to_the_archive(error: LifeError, game: str) -> LifeError:
    if not game.startswith(TRANSIENT_PREFIX):
        return error
    hint = f"in any other game, `transcript {game.removeprefix(TRANSIENT_PREFIX)}` shows it"
    return LifeError(error.reason, f"{error} ({hint})")


def _connect(address: Address) -> BlockingClient:
    try:
        return BlockingClient(address)
    except (ProxyFailed, GameUnavailable):
        raise
    except Disconnected as error:
        raise Disconnected(f"{error}: start one with `lifed`, or give another --url") from None


def _script(address: Address, words: list[str], json: bool) -> None:
    parser = Parser(prog="lifeclient script", description="Run commands, one a line.")
    parser.add_argument("file", metavar="FILE", help="- is standard input")
    parser.add_argument("--encoding", help="the file's, such as windows-1252 (UTF-8)")
    options = parser.parse_args(words)
    name = options.file
    lines: Iterable[str] = (decoded(line, options.encoding) for line in sys.stdin.buffer)
    if name != "-":
        lines = io.StringIO(decoded(read_file(user_path(name)), options.encoding), newline=None)
    with _connect(address) as client:
        run_script(client, name, lines, json)


def _play(address: Address, options: argparse.Namespace) -> None:
    if not (sys.stdin and sys.stdin.isatty() and sys.stdout.isatty()):
        raise LifeError(
            "unsupported",
            "the game needs a terminal; without one, give a command such as `lifeclient show`",
        )
    from lifeclient.tui.app import play  # one-shot commands start sooner without it
    from lifeclient.tui.rendering.styles import Appearance

    appearance = Appearance.chosen(options.style, options.live, options.dead)
    given = {"--patterns": options.patterns, "--rules": options.rules}
    folders = {option: folder for option, folder in given.items() if folder}
    play(address, appearance, may_start=not options.url, folders=folders)


def _character(text: str) -> str:
    from prompt_toolkit.utils import get_cwidth

    if len(text) != 1 or plain(text) != text or get_cwidth(text) != 1:
        raise argparse.ArgumentTypeError(f"{quoted(text)} is not one narrow character")
    return text


def _parser() -> Parser:
    listed = {
        **HELP,
        "record": record.HELP,
        "script": "Run a file of commands, one a line.",
        "tournament": "Play a round robin among bots' programs, and print the table.",
    }
    parser = Parser(
        prog="lifeclient",
        usage="lifeclient [options] [COMMAND ...]",
        description="Play Life in the terminal, or send one command.",
        epilog="commands (each has its own --help):\n"
        + "".join(f"  {name:12}{text}\n" for name, text in listed.items())
        + "\nEach option can also come from a variable: LIFECLIENT_URL for --url, and so on.",
        formatter_class=argparse.RawDescriptionHelpFormatter,
        add_help=False,  # after a command, --help is that command's
    )
    parser.add_version()
    add = parser.add_setting
    add("--url", help=f"the daemon's address ({DEFAULT_URL})")
    add("--game", metavar="NAME", help="which game to join (main)")
    add("--name", help="what others see you as")
    add("--token", metavar="T", help="for a daemon that needs one; or leave it in the URL")
    add("--key", help="a secret that makes you the same person each time")
    add("--bot", action="store_true", help="say that you are a program")
    add(
        "--style",
        choices=["auto", "chars", "blocks", "half", "braille"],
        default="auto",
        help="how cells are drawn (the largest that shows the whole board)",
    )
    add("--live", type=_character, metavar="X", help="a live cell's character")
    add("--dead", type=_character, metavar=".", help="a dead cell's character")
    add("--patterns", type=user_path, metavar="DIR", help="for a daemon that this client starts")
    add("--rules", type=user_path, metavar="DIR", help="its folder of .rule files")
    add("--json", action="store_true", help="print results as JSON")
    return parser
