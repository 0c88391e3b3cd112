"""What a climbing game supplies for questions on a round, which runs from its first lead to its score."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, Protocol, TypeVar

from cardproof_proofs.conditions import Condition
from cardproof_proofs.solver import Formula

Moment = TypeVar("Moment")  # a state of the model


class ModelMove(Protocol):
    """An unknown move from a state of the model. It has a method for each word, as these two."""

    def ends_trick(self) -> Formula: ...

    def ends_round(self) -> Formula: ...

    def read(self, model: Any) -> Any:
        """The spec's move."""


class Advance(NamedTuple):
    is_legal: Formula
    move: ModelMove
    later: Any


class RoundModel(Protocol[Moment]):
    @property
    def as_bits(self) -> bool:
        """Its formulas suit the SAT solver."""

    def first_lead(self) -> tuple[Moment, Formula]:
        """A state, and what makes it the first lead of a round."""

    def any_moment(self) -> tuple[Moment, Formula]:
        """A state, and what a theorem of `cardproof prove` says of every state in a round."""

    def advance(self, state: Moment, name: str) -> Advance: ...

    def predicates(self, state: Moment) -> object:
        """The meanings of the words on a position."""

    def facts(self, state: Moment) -> Sequence[Formula]:
        """What an invariant may be made of."""

    def plainest(self, model: Any, lead: Moment, facts: Sequence[Formula]) -> Any:
        """A Z3 model of the same facts, with nothing needless in it."""

    def read(self, model: Any, state: Moment) -> Any:
        """The spec's state."""


@dataclass(frozen=True)
class RoundInquiry:
    model: RoundModel[Any]
    condition: Condition
