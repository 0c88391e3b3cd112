"""Checking an external engine against the spec."""
