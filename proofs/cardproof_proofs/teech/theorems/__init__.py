"""What is proved of Teech for Two, and what else is asked of its model."""
