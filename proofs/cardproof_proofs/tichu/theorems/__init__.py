"""What is proved of Tichu, and what else is asked of its model."""
