"""Replaying logs and records on spec and engine."""
