"""Finding rule violations in any game by random play and fuzzing."""
