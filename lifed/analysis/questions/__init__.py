"""Three questions about a pattern: what if, where from, and what came before."""
