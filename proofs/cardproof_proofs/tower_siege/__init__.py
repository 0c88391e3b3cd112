"""Tower Siege in logic."""
