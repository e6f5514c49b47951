"""Tasks: their files, their goals, the judging of a board, and the puzzles that ship."""
