"""Counting the objects that a pattern settles into."""
