"""What `verify` checks beside its properties."""

from cardproof.core.parts import Check
from cardproof.games.teech.checks import lists

CHECKS: list[Check] = [lists.LISTS, lists.HANDS]
