"""Proves claims about a user's game for every deal, or finds a game that refutes them."""
