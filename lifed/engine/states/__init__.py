"""Boards of a byte a cell: any number of states, within any edges."""
