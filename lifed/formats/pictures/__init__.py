"""Files that draw cells in rows: pictures of characters or digits, the lab's file, and PBM."""
