"""Reading the keyboard, and binding its keys."""
