"""Defaults and limits."""

from dataclasses import dataclass, field
from typing import Any, Final

# The size of a new board. Nothing else needs to change with them.
MAX_ROW: Final = 40
MAX_COL: Final = 80

DEFAULT_HOST: Final = "127.0.0.1"
DEFAULT_PORT: Final = 3323
DEFAULT_RATE: Final = 10
SLOWEST_RATE: Final = 0.001
FASTEST_RATE: Final = 1e9
DEFAULT_RULE: Final = "B3/S23"
NAMED_RULES: Final = (
    ("Life", "B3/S23"),
    ("HighLife", "B36/S23"),
    ("Day & Night", "B3678/S34678"),
    ("Seeds", "B2/S"),
    ("Diamoeba", "B35678/S5678"),
    ("Life without Death", "B3/S012345678"),
    ("Maze", "B3/S12345"),
    ("Mazectric", "B3/S1234"),
    ("Replicator", "B1357/S1357"),
    ("2x2", "B36/S125"),
    ("34 Life", "B34/S34"),
    ("Morley", "B368/S245"),
    ("Anneal", "B4678/S35678"),
    ("Coral", "B3/S45678"),
    ("DryLife", "B37/S23"),
    ("tlife", "B3/S2-i34q"),
    ("LifeHistory", "LifeHistory"),
    ("Immigration", "Immigration"),
    ("QuadLife", "QuadLife"),
    ("Brian's Brain", "/2/3"),
    ("Star Wars", "345/2/4"),
    ("WireWorld", "WireWorld"),
    ("Langton's Ant", "Langtons-Ant"),
    ("Bosco's Rule", "R5,C0,M1,S34..58,B34..45,NM"),
)
MAIN_GAME: Final = "main"
GAME_NAME: Final = r"[a-z0-9_-]{1,64}"
TRANSIENT_PREFIX: Final = "match--"
TRANSIENT_GAME: Final = rf"{TRANSIENT_PREFIX}[0-9a-f]{{16}}"  # only the daemon makes such a game
KEY: Final = r"[!-~]{16,256}"
TOKEN: Final = r"[!-~]{1,256}"

MAX_COORDINATE: Final = 2**52  # exact as a JavaScript number
MAX_GENERATION: Final = 10**60
MAX_SIDE: Final = 2**20  # of a bounded board, whose rows are unpacked whole
MAX_STATE_CELLS: Final = 2**27  # of a board that takes a byte a cell, with its margin
TINY_BOARD_BYTES: Final = 2**12  # stepping or drawing one takes some microseconds
MOST_REACH: Final = 16  # cells each way, within which a piece's outcomes are tried
MAX_SET_CELLS: Final = 2**18  # in one `set`, or one `inspect`
MAX_LISTED_CELLS: Final = 2**24  # live cells that are handled one by one, as most formats need
MAX_TEXT_BYTES: Final = 32 * 2**20  # a file once inflated, or an exported picture
MAX_LINES: Final = 2**22
MAX_RECORDED_PEOPLE: Final = 10_000  # invited, muted or dismissed
MAX_REMOVED_PEOPLE: Final = 1000  # from one game
MAX_MATCH_SIDE: Final = 512
MAX_MOVE_CELLS: Final = 1000  # in a budget
MAX_SEATS: Final = 500  # in a match
IDLE_SECONDS: Final = 600


def _limit(default: int, meaning: str) -> Any:
    return field(default=default, metadata={"help": meaning})


@dataclass(frozen=True)
class Limits:
    """The limits that can be adjusted. Each is an option: `--max-games` for `games`."""

    message_bytes: int = _limit(16 * 2**20, "the size of a request")
    json_depth: int = _limit(16, "how deeply a request may nest")
    board_cells: int = _limit(2**30, "the size of a bounded board")
    view_cells: int = _limit(2**20, "the characters in a grid")
    games: int = _limit(1000, "games, stored or in memory")
    connections: int = _limit(10_000, "websockets")
    views: int = _limit(4000, "distinct views being watched")
    memory_mib: int = _limit(4096, "memory for all games' boards together")
    plane_mib: int = _limit(1280, "memory for one unbounded board")
    history_mib: int = _limit(128, "disk for one game's history")
    in_flight: int = _limit(1024, "unanswered requests on a connection")
    commands_a_second: int = _limit(200, "on a connection that is not a host's")
    stall_seconds: int = _limit(40, "before a connection that does not read is dropped")
    disk_mib: int = _limit(32_768, "disk for all games together")
    share_percent: int = _limit(20, "one player's part of the games, the memory and the disk")
    matches: int = _limit(4000, "matches that have a game of their own, beside those games")
    archive_mib: int = _limit(4096, "disk for finished matches: half for the rated ones")
