"""Holding an engine of ours to its spec, and the spec to the laws."""
