"""Counting things in many deals, with intervals and checkpoints."""
