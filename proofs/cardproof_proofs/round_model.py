"""What a climbing game supplies for questions on a round, which runs from its first lead to its score."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, Protocol, TypeVar

from cardproof_proofs.conditions import Condition
from cardproof_proofs.solver import Formula

Moment = TypeVar("Moment")  # a state of the model


class ModelMove(Protocol):
    """An unknown move from a state of the model. It has a method for each predicate, like these two."""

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
        """Whether its formulas suit the SAT solver."""

    def first_lead(self) -> tuple[Moment, Formula]:
        """A state, and the constraint that makes it the first lead of a round."""

    def any_moment(self) -> tuple[Moment, Formula]:
        """A state, and the invariant that `cardproof prove` establishes for every state in a round."""

    def advance(self, state: Moment, name: str) -> Advance: ...

    def predicates(self, state: Moment) -> object:
        """An object with a method for each predicate on a position."""

    def facts(self, state: Moment) -> Sequence[Formula]:
        """The facts from which an invariant may be built."""

    def plainest(self, model: Any, lead: Moment, facts: Sequence[Formula]) -> Any:
        """A minimal Z3 model of the same facts."""

    def read(self, model: Any, state: Moment) -> Any:
        """The spec's state."""


@dataclass(frozen=True)
class RoundInquiry:
    model: RoundModel[Any]
    condition: Condition
