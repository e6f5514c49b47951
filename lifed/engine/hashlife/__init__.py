"""The unbounded plane: HashLife's squares, its jumps and its garbage."""
