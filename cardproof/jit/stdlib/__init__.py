"""Replacements for Python's standard library, in the supported subset of Python. Every call is inlined."""
