"""A game as a state machine: no sockets, clock or disk."""
