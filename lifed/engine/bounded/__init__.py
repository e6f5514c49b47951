"""Boards with edges: a bit a cell, stepped in tiles."""
