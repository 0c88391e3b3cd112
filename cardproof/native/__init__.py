"""A user's game as native code. Whatever it cannot do exactly as Python would, it hands back to Python."""
