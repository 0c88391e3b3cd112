"""Assertions for the checks of `verify`, including statistical tests of random draws."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from math import inf, log
from typing import Generic, NoReturn, TypeVar

from cardproof.core.game import Game
from cardproof.core.lockstep import Lockstep, Subject
from cardproof.core.parts import M, R, S
from cardproof.core.violations import Fault, History, Violation

T = TypeVar("T")

# By Chernoff's bound, a correct probability fails once in e^30 tests: less than once in a million runs.
_MOST_SURPRISE = 30


def is_plausible(hits: int, draws: int, chance: float) -> bool:
    outcomes = ((hits, chance), (draws - hits, 1 - chance))
    surprise = sum(seen * log(seen / draws / due) if due > 0 else inf for seen, due in outcomes if seen)
    return surprise <= _MOST_SURPRISE


@dataclass(frozen=True)
class Expect(Generic[S, M]):
    """Each method raises a Fault for this check if it fails, with the history if there is one."""

    check: str
    history: History[S, M] | None = None

    def fail(self, message: str) -> NoReturn:
        fault = Fault(self.check, None, message)
        raise Violation(fault, self.history) if self.history else fault

    def that(self, holds: object, otherwise: str) -> None:
        if not holds:
            self.fail(otherwise)

    def equal(self, what: str, found: object, due: object) -> None:
        if found != due:
            self.fail(f"{what} is {found!r}, and should be {due!r}")

    def chances(self, what: str, drawn: Mapping[T, int], due: Mapping[T, float]) -> None:
        draws = sum(drawn.values())
        for outcome in {**drawn, **due}:
            hits, chance = drawn.get(outcome, 0), due.get(outcome, 0)
            if not is_plausible(hits, draws, chance):
                self.fail(
                    f"{what} is '{outcome}' in {hits:,} of {draws:,} draws, for a chance of {chance:.3g}"
                )

    def uniform(self, what: str, drawn: Mapping[T, int], options: Collection[T]) -> None:
        self.chances(what, drawn, dict.fromkeys(options, 1 / len(options)))


def blame_list(game: Game[R, S, M], state: S, message: str) -> NoReturn:
    """Reports a wrong move list: with the broken rule if `Match` is wrong too, or else with `message`."""
    Lockstep(Subject(game, game.load_engine(), position_laws=False), state).inspect()
    raise Violation(Fault("move-list", None, message), History[S, M](state))
