"""Compiling kernels before they are needed, and away from the daemon."""
