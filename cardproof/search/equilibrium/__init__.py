"""Equilibria of two-player zero-sum games with hidden information."""
