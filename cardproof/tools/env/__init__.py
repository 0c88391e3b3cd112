"""A game as a PettingZoo environment."""
