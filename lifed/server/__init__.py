"""Connections, the tick loop and frame delivery."""
