"""Loads a user's file as a Game, calls its functions, and checks its laws."""
