"""Reading the logs of Brettspielwelt's games."""
