"""A handler for each command that reads a game, or concerns its people or other games.

Any other command changes the game, and goes to its writer. The connection takes `ack` and `ping`.
"""

from lifed.server.net.handlers import games, inviting, matches, moving, people, reading, tasks
from lifed.server.net.handlers.calls import handle

# Importing a module registers its handlers.
__all__ = [
    "games",
    "handle",
    "inviting",
    "matches",
    "moving",
    "people",
    "reading",
    "tasks",
]
