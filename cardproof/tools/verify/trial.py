"""What each property is given to test."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from math import inf
from time import monotonic
from typing import Generic

from hypothesis import event
from hypothesis.stateful import RuleBasedStateMachine

from cardproof.core.lockstep import Hits, Lockstep, Subject
from cardproof.core.parts import Generators, M, R, S
from cardproof.core.violations import Violation

SHRINKING_SECONDS = 10

# A function under `@given`, or a state machine.
HypothesisTest = Callable[[], None] | type[RuleBasedStateMachine]


class HitsAsEvents(Hits):
    """Each rule that is hit also shows in Hypothesis's statistics."""

    def note(self, rules: Iterable[str]) -> None:
        for rule in rules:
            self.rules[rule] += 1
            event(f"rule {rule}")


class ShrunkEnough(BaseException):
    """Stops Hypothesis, which has no setting for how long to shrink, and takes an Exception for a failure."""


@dataclass
class Trial(Generic[R, S, M]):
    subject: Subject[R, S, M]
    generators: Generators[S, M]
    hits: Hits = field(default_factory=HitsAsEvents)
    limits_shrinking: bool = False
    failure: Violation[S, M] | None = None  # the latest, and so the smallest
    _deadline: float = inf

    def start(self, state: S) -> Lockstep[R, S, M]:
        """Loads a position into the spec and the engine."""
        if self.limits_shrinking and monotonic() >= self._deadline:
            raise ShrunkEnough
        return Lockstep(self.subject, state, self.hits, self._note)

    def _note(self, failure: Violation[S, M]) -> None:
        self.failure, self._deadline = failure, min(self._deadline, monotonic() + SHRINKING_SECONDS)
