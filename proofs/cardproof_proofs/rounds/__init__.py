"""Questions on what happens in a round of any climbing game, and in what order."""
