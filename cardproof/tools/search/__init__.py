"""Answering questions on a user's game by trying every play."""
