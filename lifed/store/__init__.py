"""Games and their history in SQLite: one file a game."""
