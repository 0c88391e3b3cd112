"""Pickled reports name this module."""

from cardproof.tools.conform.report import Example, Failure, Report, Tally

__all__ = ["Example", "Failure", "Report", "Tally"]
