"""Algorithms over a `GameTree`. Each is written once, and runs in Python or compiled."""
