"""Teech for Two as logic, and the questions put to it."""
