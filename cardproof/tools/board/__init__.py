"""A game as the Python API shows it. Each game's `board.py` adds what only it has."""
