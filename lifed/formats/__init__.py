"""Pattern files: reading them by content, writing them by name, and the library."""
