"""What is proved of Tower Siege, and what else is asked of its model."""
