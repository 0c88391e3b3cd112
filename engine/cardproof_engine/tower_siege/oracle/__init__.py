"""Compiled loops that only `verify` runs."""
