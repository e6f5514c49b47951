"""The terminal game. `model` holds its state, `widgets` draw it, and `keys` change it."""
