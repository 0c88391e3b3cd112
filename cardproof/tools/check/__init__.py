"""Finding holes in a user's rules by random play."""
