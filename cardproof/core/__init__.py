"""A game as the tools see it, and what they all do with one."""
