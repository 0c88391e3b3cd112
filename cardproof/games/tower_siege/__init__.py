"""What Tower Siege adds to its spec."""
