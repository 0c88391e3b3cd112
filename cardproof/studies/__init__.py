"""Measuring many deals: running, resuming and reporting, for any game."""
