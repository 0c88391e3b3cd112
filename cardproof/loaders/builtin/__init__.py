"""A built-in game as a state space, on its spec."""
