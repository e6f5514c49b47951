"""Geometry, errors, limits and safe text. Quick to import: no numpy, no numba."""
