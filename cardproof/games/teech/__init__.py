"""What Teech for Two adds to its spec."""
