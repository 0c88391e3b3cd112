"""The interface of a compiled engine, and a base class for its adapters."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from copy import copy
from typing import Generic, Protocol, Self, TypeVar

from cardproof.core.parts import M, S
from cardproof_engine.refusals import Refused
from cardproof_spec.errors import IllegalMove, Rulebook

_S_out = TypeVar("_S_out", covariant=True)


class Engine(Protocol[_S_out, M]):
    """An engine that takes and returns the spec's values. It keeps its own state after the start."""

    def state(self) -> _S_out: ...

    def to_act(self) -> int | None: ...

    def legal_moves(self, seat: int) -> list[M]: ...

    def push(self, move: M) -> None:
        """Raises IllegalMove or Ambiguous, as the spec does."""

    def copy(self) -> Self: ...

    def play_out(self, seed: int) -> list[M]:
        """Play at random to the next shuffle, roll or the end, and return the moves."""


LoadEngine = Callable[[S], Engine[S, M]]


class _Match(Protocol):
    def to_act(self) -> int | None: ...


MatchT = TypeVar("MatchT", bound=_Match)


class MatchAdapter(Generic[MatchT]):
    match: MatchT

    def to_act(self) -> int | None:
        return self.match.to_act()

    def copy(self) -> Self:
        twin = object.__new__(type(self))
        twin.match = copy(self.match)
        return twin


@contextmanager
def refusing_by(rulebook: Callable[[str], Rulebook]) -> Iterator[None]:
    """Converts an engine's `Refused` into the spec's `IllegalMove`."""
    try:
        yield
    except Refused as refusal:
        rule = rulebook(refusal.rule)
        raise IllegalMove(rule, rule.text) from None
