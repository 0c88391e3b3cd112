"""Helpers for the games' move-list oracles. Only checks load this package."""
