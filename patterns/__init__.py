"""The pattern library, installed as `lifed.patterns`."""
