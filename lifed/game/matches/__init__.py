"""Duels and arenas: their rules, as a part of the game's state, and the computer's moves."""
