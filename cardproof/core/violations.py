"""What a check finds."""

from dataclasses import dataclass
from typing import Generic

from cardproof.core.parts import M, S


class Fault(Exception):
    """A disagreement or a broken law, as the code that notices it raises it.

    `check` is its kind, `rule` the rule to blame if there is one, and `place` a line of the user's code.
    """

    def __init__(self, check: str, rule: str | None, problem: str, place: str | None = None) -> None:
        super().__init__(check, rule, problem, place)
        self.check, self.rule, self.problem, self.place = check, rule and str(rule), problem, place

    @property
    def message(self) -> str:
        return f"{self.place}: {self.problem}" if self.place else self.problem

    @property
    def kind(self) -> tuple[str, str | None, str | None]:
        """Faults of one kind are taken for one mistake. One line of a user's code may break several rules."""
        return self.check, self.place, self.place and self.rule

    @property
    def is_undecided(self) -> bool:
        """A limit was passed, which shows no law to be broken."""
        return self.check in ("too-long", "time-limit")

    def __str__(self) -> str:
        return self.message if self.place else f"{self.rule or self.check}: {self.problem}"


@dataclass(frozen=True)
class History(Generic[S, M]):
    """A start, the legal moves made from it, and perhaps one more move, legal or not, to judge."""

    start: S
    moves: tuple[M, ...] = ()
    offer: M | None = None


class Violation(Fault, Generic[S, M]):
    """A fault with the history that shows it."""

    def __init__(self, fault: Fault, history: History[S, M]) -> None:
        super().__init__(fault.check, fault.rule, fault.problem, fault.place)
        self.args, self.history = (fault, history), history

    def __str__(self) -> str:
        return f"{self.rule or self.check}: {self.message}"
