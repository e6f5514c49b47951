"""What keys and the mouse do in a match, and how one is started or joined."""
