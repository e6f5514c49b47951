"""Defaults and limits."""

from typing import Final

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
)
MAIN_GAME: Final = "main"
GAME_NAME: Final = r"[a-z0-9_-]{1,64}"

MAX_COORDINATE: Final = 2**52  # exact as a JavaScript number
MAX_GENERATION: Final = 10**60
MAX_MESSAGE_BYTES: Final = 16 * 2**20
MAX_BOARD_CELLS: Final = 2**30
MAX_VIEW_CELLS: Final = 2**20
MAX_LISTED_CELLS: Final = 2**24  # live cells that are handled one by one, as most formats need
MAX_TEXT_BYTES: Final = 32 * 2**20  # a file once inflated, or an exported picture
MAX_LINES: Final = 2**22
PLANE_MEMORY_BYTES: Final = 5 * 2**28
HISTORY_BYTES: Final = 128 * 2**20  # of each game
IDLE_SECONDS: Final = 600
