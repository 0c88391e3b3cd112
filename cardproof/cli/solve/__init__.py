"""`cardproof solve`: a module for each game."""
