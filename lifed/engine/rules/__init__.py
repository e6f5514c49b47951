"""Rules: a module for each family, and the parsing that tells them apart."""
