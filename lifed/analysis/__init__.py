"""From boards to facts. Nothing here knows of games."""
