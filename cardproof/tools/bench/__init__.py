"""Timing move generators: ours, and anyone's beside it."""
