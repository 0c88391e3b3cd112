"""Runs Python on unknown values, merging the branches into one circuit."""
