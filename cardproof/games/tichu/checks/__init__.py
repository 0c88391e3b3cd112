"""What `verify` checks beside its properties."""

from cardproof.core.parts import Check
from cardproof.games.tichu.checks import lists, patterns, scoring

CHECKS: list[Check] = [lists.LISTS, scoring.SCORING, patterns.PATTERNS]
