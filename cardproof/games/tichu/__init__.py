"""What Tichu adds to its spec."""
