"""The game interface, and the building blocks that all tools share."""
