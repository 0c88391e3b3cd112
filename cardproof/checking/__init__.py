"""Checking engines against specs, and specs against laws, for any game."""
