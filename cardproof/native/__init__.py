"""Runs a user's game as native code, using `cardproof.jit`, and falls back to Python where it cannot."""
