"""A user's file as a Game: loading it, calling it, and the laws that it is held to."""
