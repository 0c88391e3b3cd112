"""What the games' list oracles share. Only checks load it."""
