"""The formats that carry a rule and a grid, and place their cells as Golly does."""
