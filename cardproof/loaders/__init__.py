"""Loading games from users' files."""
