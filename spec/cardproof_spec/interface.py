"""The one interface that every game's package offers, and all checking is written against."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Protocol, TypeVar

from cardproof_spec.cards import Card
from cardproof_spec.errors import Rulebook
from cardproof_spec.zones import View, Zone

RulesT = TypeVar("RulesT")
StateT = TypeVar("StateT")
MoveT = TypeVar("MoveT")


@dataclass(frozen=True)
class Outcome:
    winners: tuple[int, ...]  # seats; none after a stall


class Spec(Protocol[RulesT, StateT, MoveT]):
    """Rules values, states and moves are frozen values."""

    @property
    def NAME(self) -> str: ...

    @property
    def Rule(self) -> type[Rulebook]: ...

    @property
    def VARIANTS(self) -> Mapping[str, RulesT]:
        """Named presets of the rules value. The first is the default."""

    @property
    def LONGEST_ROUND(self) -> int | None:
        """A bound on the moves between two shuffles, or None if play need not end."""

    def deck(self, rules: RulesT, /) -> tuple[Card, ...]: ...

    def start(self, deal: Sequence[Card], rules: RulesT, /) -> StateT: ...

    def rules_of(self, state: StateT, /) -> RulesT: ...

    def seats(self, state: StateT, /) -> Sequence[int]: ...

    def to_act(self, state: StateT, /) -> int | None:
        """The seat that play waits for, though others may have moves. None at a shuffle or the end."""

    def legal_moves(self, state: StateT, seat: int, /) -> list[MoveT]:
        """Each move once, without its optional arguments."""

    def variations(self, state: StateT, move: MoveT, /) -> list[MoveT]:
        """A listed move, followed by each form of it with an optional argument."""

    def to_shuffle(self, state: StateT, /) -> tuple[Card, ...]:
        """The cards that chance must put in order now. Any order of them is an outcome."""

    def shuffled(self, order: Sequence[Card], /) -> MoveT:
        """The chance move that picks this order."""

    def seat_of(self, move: MoveT, /) -> int | None:
        """Who makes the move. None for chance."""

    def cards_of(self, move: MoveT, /) -> tuple[Card, ...]:
        """The cards that the move names."""

    def apply(self, state: StateT, move: MoveT, /) -> StateT:
        """The next state. Raises IllegalMove, or Ambiguous if the move has two meanings."""

    def outcome(self, state: StateT, /) -> Outcome | None: ...

    def zones(self, state: StateT, /) -> list[Zone]:
        """Where every card is, and who knows it."""

    def view(self, state: StateT, seat: int, /) -> View: ...

    def write_move(self, move: MoveT, /) -> str: ...

    def read_move(self, text: str, state: StateT, seat: int | None = None, /) -> MoveT:
        """`seat` makes the move if the text names nobody; failing that, the seat to act."""

    def write_state(self, state: StateT, /) -> str:
        """One `name: value` field on each line."""

    def read_state(self, text: str, amend: Callable[[RulesT], RulesT] = ..., /) -> StateT:
        """`amend` may change the rules that the text gives, before the rest is read under them."""
