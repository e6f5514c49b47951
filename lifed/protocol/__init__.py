"""Commands, messages and their encoding. Quick to import: no numpy, no numba."""
