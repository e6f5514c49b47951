"""What the daemon and its clients share. Quick to import: no numpy, no numba."""
