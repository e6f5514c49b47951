"""Shell commands and scripts, on top of the Python API."""
