"""Z3 models of the games, and the questions put to them."""
