"""What a match needs from the daemon: time, the computer's turns, private news and the ladder."""
