"""Tichu in logic."""
