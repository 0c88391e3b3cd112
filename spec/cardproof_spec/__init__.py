"""The rules of each game, as pure functions on frozen values."""
