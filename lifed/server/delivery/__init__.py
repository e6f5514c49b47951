"""What viewers get: frames rendered and sent, events, and who is present."""
