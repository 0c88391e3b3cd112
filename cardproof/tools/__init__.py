"""What cardproof does. A tool never imports a game or another tool; it is handed a game."""
