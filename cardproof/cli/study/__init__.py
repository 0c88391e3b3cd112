"""`cardproof study`: a module for each game, and what they share."""
