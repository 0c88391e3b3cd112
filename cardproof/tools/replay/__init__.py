"""Stepping spec and engine through logs and records."""
