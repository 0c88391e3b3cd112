"""Tichu as logic: cards, combinations, what a hand holds, and the play of a round."""
