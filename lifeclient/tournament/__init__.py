"""A round robin of duels among bots' programs."""
