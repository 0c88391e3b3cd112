"""Holding someone else's engine to the spec."""
