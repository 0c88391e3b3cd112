"""A built-in game with some of its rules replaced by a user's file."""
