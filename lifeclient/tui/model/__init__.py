"""What the interface knows, with no terminal and no network."""
