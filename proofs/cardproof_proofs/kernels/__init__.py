"""Symbolic execution of a kernel's source, to prove claims about it. Nothing here is game-specific."""
