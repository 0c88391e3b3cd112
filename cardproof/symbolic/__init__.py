"""A user's game as logic, derived from its Python."""
