"""Ranking a seat's moves over the deals that it cannot tell apart."""
