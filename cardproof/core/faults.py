"""What a check finds."""

from dataclasses import dataclass
from typing import Generic

from cardproof.core.parts import M, S


class Fault(Exception):
    """A disagreement or a broken law. `rule` is None where no one rule is to blame."""

    def __init__(self, check: str, rule: str | None, message: str) -> None:
        super().__init__(check, rule, message)
        self.check, self.rule, self.message = check, rule and str(rule), message

    def __str__(self) -> str:
        return f"{self.rule or self.check}: {self.message}"


@dataclass(frozen=True)
class History(Generic[S, M]):
    """A start, the legal moves made from it, and perhaps one more move, legal or not, to judge."""

    start: S
    moves: tuple[M, ...] = ()
    offer: M | None = None


class Counterexample(Fault, Generic[S, M]):
    """A fault with the history that shows it."""

    def __init__(self, fault: Fault, history: History[S, M]) -> None:
        super().__init__(fault.check, fault.rule, fault.message)
        self.args, self.history = (fault, history), history
