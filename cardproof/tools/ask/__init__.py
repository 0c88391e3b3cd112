"""Users' questions on whole rounds, and on chances."""
