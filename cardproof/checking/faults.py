"""What a check finds."""

from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class Case:
    """A start, the legal moves made from it, and perhaps one more move, legal or not, to judge."""

    start: Any
    moves: tuple[Any, ...] = ()
    offer: Any = None


class Fault(AssertionError):
    """A disagreement or a broken law. `rule` is None where no one rule is to blame."""

    def __init__(self, check: str, rule: str | None, message: str) -> None:
        super().__init__(f"{rule or check}: {message}")
        self.check = check
        self.rule = rule and str(rule)
        self.message = message
        self.case: Case | None = None
