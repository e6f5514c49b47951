"""Arguments in; serve, run a file, grade a program, or search."""

import argparse
import logging
import re
import sys
from dataclasses import fields
from typing import get_args
from urllib.parse import urlsplit

from lifed.analysis.search.tally import MOST_JOBS, MOST_SOUPS, Search, searchable
from lifed.base import limits
from lifed.base.compiling import Compiler
from lifed.base.errors import LifeError
from lifed.base.geometry import Edge
from lifed.base.text import quoted
from lifed.classroom.grading.command import run_grade
from lifed.compiler.command import run_compile
from lifed.console import images
from lifed.console.arguments import Exit, Parser, UsageError, exit_status, whole_number
from lifed.console.files import data_home, existing_folder, user_path
from lifed.copying import run_backup, run_import
from lifed.daemon import run_daemon
from lifed.engine.rules.book import RuleBook
from lifed.engine.rules.rule import Rule
from lifed.formats.soups import ASYMMETRIC, SYMMETRIES, check_seed
from lifed.game.defaults import Defaults
from lifed.offline import run_file
from lifed.protocol.messages import Rate, Role
from lifed.server.net.origins import is_loopback_name
from lifed.server.settings import ClusterSettings, Settings


def main() -> int:
    words = sys.argv[1:]
    return exit_status("lifed", lambda: _dispatch(words))


def _dispatch(words: list[str]) -> int:
    match words:
        case ["run", *rest]:
            return _run(rest)
        case ["search", *rest]:
            return _search(rest)
        case ["compile", *rest]:
            return run_compile(rest)
        case ["grade", *rest]:
            return run_grade(rest)
        case ["backup", *rest]:
            return run_backup(rest)
        case ["import", *rest]:
            return run_import(rest)
    return _serve(words)


def _serve(words: list[str]) -> int:
    options = _daemon_parser().parse_args(words)
    logging.basicConfig(level=logging.INFO, format="%(asctime)s %(levelname)s %(message)s")
    logging.getLogger("websockets").setLevel(logging.CRITICAL)
    if options.tls_key and not options.tls_cert:
        raise UsageError("--tls-key needs --tls-cert")
    given = vars(options)
    tokens = {role: given[f"{role}_token"] for role in Role}
    adjusted = limits.Limits(
        **{each.name: given[f"max_{each.name}"] for each in fields(limits.Limits)}
    )
    settings = Settings(
        data_dir=options.data_dir or data_home() / "games",
        host=options.host,
        port=options.port,
        defaults=Defaults(
            options.rows,
            options.cols,
            options.edge,
            _rule(options.rule, RuleBook(options.rules)),
            options.rate,
            options.seed,
            adjusted,
            options.threads,
        ),
        fresh=options.fresh,
        idle_seconds=options.idle_seconds,
        patterns=options.patterns,
        rules=options.rules,
        allowed_hosts=(*options.allow_host, *_hosts_of(options.public_url)),
        public_url=options.public_url,
        exit_when_empty=options.exit_when_empty,
        auth=options.auth,
        tokens={role: token for role, token in tokens.items() if token},
        tls_cert=options.tls_cert,
        tls_key=options.tls_key,
        database=options.database,
        cluster=_cluster_settings(options),
    )
    run_daemon(settings)
    return Exit.DONE


def _cluster_settings(options: argparse.Namespace) -> ClusterSettings | None:
    tls = options.nats_ca, options.nats_cert, options.nats_key
    if not options.nats:
        if options.node or options.relay or any(tls):
            raise UsageError("--node, --relay and the other --nats options need --nats")
        return None
    if not options.database:
        raise UsageError(
            "--nats needs --database, where a cluster keeps everything. "
            "To bring each node's folder along, run: lifed import --database URL FOLDER..."
        )
    if not options.node or not re.fullmatch(limits.GAME_NAME, options.node):
        raise UsageError("--nats needs --node, with a name of up to 64 of a-z, 0-9, _ and -")
    if options.nats_key and not options.nats_cert:
        raise UsageError("--nats-key needs --nats-cert")
    urls = tuple(url.strip() for url in options.nats.split(","))
    return ClusterSettings(urls, options.node, options.relay, *tls)


def _daemon_parser() -> Parser:
    parser = Parser(
        prog="lifed",
        description="Serve shared games of Life. `lifed run FILE` runs a file without serving, "
        "`lifed grade -- COMMAND` checks a student's program against the lab, "
        "`lifed search` counts the objects that soups settle into, `lifed backup FILE` copies "
        "the data folder, `lifed import FOLDER` copies one into a database, and `lifed compile` "
        "compiles the kernels ahead of their use.",
        epilog="Each option can also come from a variable: LIFED_ROWS for --rows, and so on.",
    )
    parser.add_version()
    add = parser.add_setting
    add("--host", default=limits.DEFAULT_HOST, help="the address to listen on (%(default)s)")
    add(
        "--port",
        type=whole_number(0, 65535),
        default=limits.DEFAULT_PORT,
        help="0 picks a free one (%(default)s)",
    )
    size = whole_number(1)
    add("--rows", type=size, default=limits.MAX_ROW, help="a new board's height (%(default)s)")
    add("--cols", type=size, default=limits.MAX_COL, help="a new board's width (%(default)s)")
    add("--edge", choices=get_args(Edge), default="dead", help="its rim (%(default)s)")
    add("--rule", default=limits.DEFAULT_RULE, help="its rule (%(default)s)")
    add(
        "--rate",
        type=_rate,
        default=limits.DEFAULT_RATE,
        help="generations a second, or max (%(default)s)",
    )
    add(
        "--threads",
        type=size,
        default=Defaults.threads,
        metavar="N",
        help="for one large board (%(default)s)",
    )
    add("--seed", type=whole_number(0), metavar="N", help="make random choices repeatable")
    add(
        "--patterns",
        type=existing_folder,
        metavar="DIR",
        help="your own patterns, over the library's",
    )
    _add_rules(parser)
    add("--data-dir", type=user_path, metavar="DIR", help="where games are kept (your data folder)")
    add(
        "--fresh", action="store_true", help="open main on dead cells, one undo from its last board"
    )
    add(
        "--idle-seconds",
        type=whole_number(0),
        default=limits.IDLE_SECONDS,
        metavar="N",
        help="how long a game other than main runs with nobody there (%(default)s)",
    )
    add(
        "--allow-host",
        action="append",
        default=[],
        metavar="NAME",
        help="another name that clients know this machine by",
    )
    add(
        "--public-url",
        type=_public_url,
        metavar="URL",
        help="the address that links begin with; it implies --allow-host",
    )
    add("--exit-when-empty", action="store_true", help="end when the last client has left")
    add("--auth", action="store_true", help="need tokens on loopback too; --allow-host implies it")
    for role in reversed(Role):
        add(
            f"--{role}-token",
            type=_token,
            metavar="T",
            help="(made up, and kept in the data folder)",
        )
    add("--tls-cert", type=user_path, metavar="FILE", help="a certificate chain, for wss://")
    add("--tls-key", type=user_path, metavar="FILE", help="its private key")
    add("--database", metavar="URL", help="keep everything in PostgreSQL, not in the data folder")
    add("--nats", metavar="URL", help="join a cluster; several servers are separated by commas")
    add("--node", metavar="NAME", help="this daemon's name in the cluster")
    add("--relay", action="store_true", help="serve the cluster's games, and own none")
    add("--nats-ca", type=user_path, metavar="FILE", help="the authority that NATS's TLS is from")
    add("--nats-cert", type=user_path, metavar="FILE", help="a certificate to show to NATS")
    add("--nats-key", type=user_path, metavar="FILE", help="its private key")
    for each in fields(limits.Limits):
        meaning = f"{each.metadata['help']} (%(default)s)"
        add(
            f"--max-{each.name.replace('_', '-')}",
            type=size,
            default=each.default,
            metavar="N",
            help=meaning,
        )
    return parser


def _run(words: list[str]) -> int:
    parser = Parser(
        prog="lifed run",
        description="Print a pattern file's generations, on its own grid or else the plane.",
    )
    add = parser.add_argument
    add(
        "file",
        nargs="?",
        default="inputfile",
        metavar="FILE",
        help="- is standard input (%(default)s)",
    )
    add(
        "--format",
        dest="format_name",
        metavar="NAME",
        help="the file's format, where its content leaves a doubt",
    )
    add(
        "--generations",
        type=whole_number(0, limits.MAX_GENERATION),
        metavar="N",
        help="(a lab file's count, else 0)",
    )
    add("--rows", type=whole_number(1), help="the board's height (the file's)")
    add("--cols", type=whole_number(1), help="the board's width (the file's)")
    add("--edge", choices=get_args(Edge), help="its rim (the file's)")
    add("--rule", help="its rule (the file's)")
    _add_rules(parser)
    add("--output", type=user_path, metavar="FILE", help="save the last generation; .gif animates")
    images.add_options(parser, frames=300)
    options = parser.parse_args(words)
    options.rules = RuleBook(options.rules)
    if options.rule is not None:
        options.rule = _rule(options.rule, options.rules)
    if not options.output:  # printing each generation takes longer than any way of stepping
        Compiler.current = Compiler(stand_ins=("bits", "trees"))
    run_file(**vars(options))
    return Exit.DONE


def _search(words: list[str]) -> int:
    options = _search_parser().parse_args(words)
    rule = searchable(_rule(options.rule, RuleBook()))
    search = Search(options.root, options.symmetry, rule.name)
    check_seed(search.seed(options.soups - 1))
    from lifed.searching import run_search  # numba is slow to import

    Compiler.current = Compiler(is_quiet=True)  # the search says it, around its progress bar
    run_search(
        search,
        options.soups,
        jobs=options.jobs,
        dask=options.dask,
        path=options.record,
        fresh=options.fresh,
        json=options.json,
    )
    return Exit.DONE


def _search_parser() -> Parser:
    parser = Parser(
        prog="lifed search",
        description="Count the objects that apgsearch's soups settle into.",
        epilog="After Ctrl-C or a kill, the same command goes on from where it was.",
    )
    add = parser.add_argument
    add("--soups", type=whole_number(1, MOST_SOUPS), required=True, metavar="N", help="how many")
    add("--root", required=True, metavar="R", help="the soups are named R0, R1 and so on")
    add(
        "--symmetry",
        choices=SYMMETRIES,
        default=ASYMMETRIC,
        metavar="NAME",
        help="one of %(choices)s (%(default)s)",
    )
    add("--rule", default=limits.DEFAULT_RULE, help="a B/S or Hensel rule (%(default)s)")
    add(
        "--jobs",
        type=whole_number(1, MOST_JOBS),
        metavar="N",
        help="threads (one a core); with --dask, the most batches at once",
    )
    add("--dask", type=_address, metavar="ADDRESS", help="count on this Dask scheduler's workers")
    add("--json", action="store_true", help="print one JSON object, and no progress")
    add("--record", type=user_path, metavar="FILE", help="where it is saved (your data folder)")
    add("--fresh", action="store_true", help="start from the first soup, and replace the record")
    return parser


def _address(text: str) -> str:
    if not re.fullmatch(r"\S+:[0-9]{1,5}", text):
        raise argparse.ArgumentTypeError(f"{quoted(text)} is not like tcp://HOST:PORT")
    return text


def _add_rules(parser: Parser) -> None:
    meaning = "a folder of .rule files, such as Golly's"
    parser.add_setting("--rules", type=existing_folder, metavar="DIR", help=meaning)


def _rule(name: str, rules: RuleBook) -> Rule:
    """It is looked up once all options are read, since `--rules` may come after it."""
    try:
        return rules.find(name)
    except LifeError as error:
        raise UsageError(f"argument --rule: {error}") from None


def _rate(text: str) -> Rate:
    if text == "max":
        return "max"
    try:
        rate = float(text)
    except ValueError:
        rate = 0
    if not limits.SLOWEST_RATE <= rate <= limits.FASTEST_RATE:
        raise argparse.ArgumentTypeError(f"{quoted(text)} is not max, or from 0.001 to 10^9")
    return int(rate) if rate == int(rate) else rate


def _public_url(text: str) -> str:
    if not re.fullmatch(r"https?://([\w.-]+|\[[0-9a-f:]+\])(:[0-9]{1,5})?/?", text, re.IGNORECASE):
        raise argparse.ArgumentTypeError(
            f"{quoted(text)} is not like https://HOST:PORT, with no path"
        )
    return text.rstrip("/").lower()


def _hosts_of(url: str | None) -> list[str]:
    name = urlsplit(url or "").hostname
    return [name] if name and not is_loopback_name(name) else []


def _token(text: str) -> str:
    if not re.fullmatch(limits.TOKEN, text):
        raise argparse.ArgumentTypeError("a token is printable ASCII, without spaces")
    return text
