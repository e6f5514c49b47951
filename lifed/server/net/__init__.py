"""Listening, HTTP, tokens, connections, and the handler of each command."""
