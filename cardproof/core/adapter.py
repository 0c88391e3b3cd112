"""What the engines' adapters share."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from copy import copy
from typing import Generic, Protocol, Self, TypeVar

from cardproof_engine.refusals import Refused
from cardproof_spec.errors import IllegalMove, Rulebook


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
    """Turns an engine's refusal into the spec's."""
    try:
        yield
    except Refused as refusal:
        rule = rulebook(refusal.rule)
        raise IllegalMove(rule, rule.text) from None
