"""What `verify` checks beside its properties."""

from cardproof.core.parts import Check

CHECKS: list[Check] = []
