"""Turning cells and text into what a terminal can show."""
