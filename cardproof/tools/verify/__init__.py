"""Checks our engine against its spec, and the spec against the laws."""
