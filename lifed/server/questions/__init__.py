"""The handlers of the three questions: what if, where from, and what came before."""
