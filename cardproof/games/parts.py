"""What a game supplies beyond its spec. Each part is a module in the game's folder."""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from random import Random
from typing import TYPE_CHECKING, Any, Protocol, Self

from cardproof_spec.cards import Card
from cardproof_spec.errors import IllegalMove

if TYPE_CHECKING:
    from hypothesis.strategies import SearchStrategy


class Engine(Protocol):
    """An engine behind the spec's own values. It is given one start, and keeps its own state from there."""

    def state(self) -> Any: ...

    def to_act(self) -> int | None: ...

    def legal_moves(self, seat: int) -> list[Any]: ...

    def push(self, move: Any) -> None:
        """Raises IllegalMove or Ambiguous, as the spec does."""

    def copy(self) -> Self: ...

    def play_out(self, seed: int) -> list[Any]:
        """Play at random to the next shuffle or the end, and return the moves."""


LoadEngine = Callable[[Any], Engine]


@dataclass(frozen=True)
class Aim:
    """A family of cases for one property, and how many to run for each hundred examples asked for."""

    name: str
    claim: str
    cases: "SearchStrategy[Any]"
    share: float


class Aims(Protocol):
    """Generators that steer towards the rare rules."""

    OFFERS: Sequence[Aim]  # cases are a state and some moves to offer in it
    POSITIONS: Sequence[Aim]  # cases are a state to examine
    WALKS: Sequence[Aim]  # cases are a state to play on from
    NEW_GAMES: "SearchStrategy[Any]"
    STARTS: "SearchStrategy[Any]"  # states of every sort
    LAWS_SHARE: float

    def appeal(self, state: Any, move: Any) -> float:
        """How likely a random walk is to pick this legal move."""

    def near_misses(self, state: Any, legal: Sequence[Any], rng: Random) -> list[Any]:
        """Moves that are mostly illegal, by a small margin."""


LISTING = "listing"  # in place of a field: the rule decided that this move exists


class Coverage(Protocol):
    def rules_at_work(self, before: Any, move: Any, after: Any) -> Mapping[str, Collection[str]]:
        """The rules that shaped a legal move, most particular first, with the state fields each decided."""

    def rules_shown(self, state: Any) -> Collection[str]:
        """The rules that a starting position puts to the test by itself."""

    def broken_laws(self, before: Any, after: Any) -> Iterator[tuple[str, str]]:
        """The game's own laws that a step breaks, each as a rule id and a message."""


class Rulings(Protocol):
    def position_of(
        self, rules: Any, hand: str, table: str | None, wish: str | None, play: str | None
    ) -> Any:
        """A state in which seat 0 holds this hand, and faces this table."""

    def reworded(self, state: Any, refusal: IllegalMove) -> IllegalMove:
        """A refusal in a state of `position_of`, in terms of the table as it was typed."""

    def describe_play(self, state: Any, move: Any) -> dict[str, Any] | None:
        """`cards`, `kind`, `rank` and `text` of a legal move, or None if it plays no card."""

    def is_pass(self, move: Any) -> bool: ...

    def draw(self, state: Any, marked: Collection[Card]) -> str:
        """The position as it would lie on a table."""
