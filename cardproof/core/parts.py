"""What a game supplies beyond its spec. Most parts are a module in the game's folder."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field
from random import Random
from typing import Generic, Protocol, Self, TypeVar

from cardproof.core.scores import Score
from cardproof_spec.cards import Card
from cardproof_spec.errors import IllegalMove

# Throughout cardproof: a game's rules value, its state and its move.
R = TypeVar("R")
S = TypeVar("S")
M = TypeVar("M")

_R_in = TypeVar("_R_in", contravariant=True)
_S_in = TypeVar("_S_in", contravariant=True)
_M_in = TypeVar("_M_in", contravariant=True)
_S_out = TypeVar("_S_out", covariant=True)
_T_out = TypeVar("_T_out", covariant=True)


class Engine(Protocol[_S_out, M]):
    """An engine behind the spec's own values. It is given one start, and keeps its own state from there."""

    def state(self) -> _S_out: ...

    def to_act(self) -> int | None: ...

    def legal_moves(self, seat: int) -> list[M]: ...

    def push(self, move: M) -> None:
        """Raises IllegalMove or Ambiguous, as the spec does."""

    def copy(self) -> Self: ...

    def play_out(self, seed: int) -> list[M]:
        """Play at random to the next shuffle or the end, and return the moves."""


LoadEngine = Callable[[S], Engine[S, M]]


class Laws(Protocol[_S_in, _M_in]):
    """What must hold whatever the rules say. Each method raises a Fault."""

    def position(self, state: _S_in, legal: Mapping[int, Sequence[_M_in]]) -> None:
        """`legal` has each seat's moves."""

    def step(self, before: _S_in, move: _M_in, after: _S_in) -> None: ...


@dataclass(frozen=True)
class Scenario(Generic[_T_out]):
    """A family of cases for one property, and how many to run for each hundred examples asked for."""

    name: str
    claim: str
    draw: Callable[[Random], _T_out]
    share: float


class Generators(Protocol[S, M]):
    """Cases that steer towards the rare rules."""

    @property
    def OFFERS(self) -> Sequence[Scenario[tuple[S, Sequence[M]]]]:
        """A state, and some moves to offer in it."""

    @property
    def POSITIONS(self) -> Sequence[Scenario[S]]:
        """A state to examine."""

    @property
    def WALKS(self) -> Sequence[Scenario[S]]:
        """A state to play on from."""

    @property
    def LAWS_SHARE(self) -> float: ...

    def new_game(self, rng: Random, /) -> S: ...

    def any_start(self, rng: Random, /) -> S: ...

    def weight(self, state: S, move: M, /) -> float:
        """How likely a random walk is to pick this legal move."""

    def near_misses(self, state: S, legal: Sequence[M], rng: Random, /) -> list[M]:
        """Moves that are mostly illegal, by a small margin."""


@dataclass(frozen=True)
class Check:
    """Work for `verify` that is no walk in lockstep: many lists at once, a solver, a class of the API."""

    name: str
    claim: str
    unit: str  # of what it counts
    run: Callable[[int, Random], int]  # from a job's number and luck, how many it checked; raises a Fault
    jobs: int  # of under a second each: all of them if it is exhaustive, and else those of a default run
    is_exhaustive: bool = False
    is_slow: bool = False  # only --exhaustive runs it
    lacks: str | None = None  # why it cannot run here


LISTING = "listing"  # in place of a field: the rule decided that this move exists


class Coverage(Protocol[_S_in, _M_in]):
    def rules_at_work(self, before: _S_in, move: _M_in, after: _S_in, /) -> Mapping[str, Collection[str]]:
        """The rules that shaped a legal move, most particular first, with the state fields each decided."""

    def rules_shown(self, state: _S_in, /) -> Collection[str]:
        """The rules that a starting position puts to the test by itself."""


@dataclass(frozen=True)
class ListedPlay:
    """A legal move that plays cards, as `moves` and `judge` show it."""

    cards: Sequence[Card]
    kind: str
    rank: float
    text: str
    details: Mapping[str, object] = field(default_factory=dict)  # that only this game has

    def to_json(self) -> dict[str, object]:
        cards = [card.name for card in self.cards]
        return {"cards": cards, "kind": self.kind, "rank": self.rank, **self.details, "text": self.text}


class Rulings(Protocol[_R_in, S, _M_in]):
    @property
    def KEY(self) -> str:
        """To a drawn position: its suits, its special cards, and who plays with whom."""

    def position_of(
        self, rules: _R_in, hand: str, table: str | None, wish: str | None, play: str | None, /
    ) -> S:
        """A state in which seat 0 holds this hand, and faces this table. The other hands are stand-ins.

        `play` has the moves to come, one on each line.
        """

    def reworded(self, state: S, move: _M_in, refusal: IllegalMove, /) -> IllegalMove:
        """A refusal after `position_of`, in terms of what was typed. BadInput if a stand-in caused it."""

    def describe_play(self, state: S, move: _M_in, /) -> ListedPlay | None:
        """None for a move that plays no card."""

    def is_pass(self, move: _M_in, /) -> bool: ...

    def score(self, before: S, after: S, /) -> Score | None:
        """What this step scored, or else how the score stands after it. None in a game without points."""

    def draw(self, state: S, marked: Collection[Card], /) -> str:
        """The position as it would lie on a table."""
