"""The three ways in which a request can fail: it is unreadable, ambiguous or illegal."""

from collections.abc import Iterable
from enum import StrEnum
from typing import Self

GAME_IS_OVER = "the game is over"


class Rulebook(StrEnum):
    """A game's rules. Each member is a lasting id, and carries the rule in plain words."""

    text: str

    def __new__(cls, rule_id: str, text: str = "") -> Self:
        rule = str.__new__(cls, rule_id)
        rule._value_ = rule_id
        rule.text = text
        return rule


class BadInput(ValueError):
    """Text or values that describe no card, move or position."""


class Ambiguous(BadInput):
    """Input with more than one meaning. `readings` spells out each."""

    def __init__(self, what: str, readings: Iterable[str]) -> None:
        self.readings = tuple(sorted(readings))
        super().__init__(what, self.readings)

    def __str__(self) -> str:
        return f"{self.args[0]} is ambiguous: write " + " or ".join(f"'{r}'" for r in self.readings)


class IllegalMove(ValueError):
    """A move that the rules forbid. `rule` is the id of the first rule that it breaks."""

    def __init__(self, rule: Rulebook, reason: str) -> None:
        super().__init__(rule, reason)
        self.rule = rule
        self.reason = reason

    def __str__(self) -> str:
        return f"{self.rule}: {self.reason}"
