"""What a save needs beside its format: the cells in pieces, and its warnings."""
