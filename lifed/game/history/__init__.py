"""What a game has been: its journal, snapshots and replays, going back, and what is kept."""
