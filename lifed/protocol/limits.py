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
MAIN_GAME: Final = "main"
GAME_NAME: Final = r"[a-z0-9_-]{1,64}"

MAX_COORDINATE: Final = 2**52  # exact as a JavaScript number
MAX_GENERATION: Final = 10**60
MAX_MESSAGE_BYTES: Final = 16 * 2**20
MAX_BOARD_CELLS: Final = 2**30
MAX_VIEW_CELLS: Final = 2**20
MAX_LISTED_CELLS: Final = 2**24  # live cells that are handled one by one, as most formats need
MAX_TEXT_BYTES: Final = 64 * 2**20  # a file once inflated, or an exported picture
