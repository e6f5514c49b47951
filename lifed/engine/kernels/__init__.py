"""What both engines compile: vectors, rules as circuits, and one generation."""
