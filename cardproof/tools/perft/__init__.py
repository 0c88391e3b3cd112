"""Perft: counting the lines of play from a position, to check a move generator."""
