"""Files that list cells as numbers: plain pairs, tables with a header, and JSON."""
