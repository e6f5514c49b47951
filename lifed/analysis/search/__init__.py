"""Counting the ash of many named soups."""
