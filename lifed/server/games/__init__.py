"""Which games are open, and their writers, clocks and memory."""
