"""What a game supplies for testing, beyond its spec. Most parts are a module in the game's folder."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field
from random import Random
from typing import Generic, Protocol, TypeVar

from cardproof_spec.cards import Card

# Throughout cardproof: a game's rules value, its state and its move.
R = TypeVar("R")
S = TypeVar("S")
M = TypeVar("M")

_S_in = TypeVar("_S_in", contravariant=True)
_M_in = TypeVar("_M_in", contravariant=True)
_T_out = TypeVar("_T_out", covariant=True)


class Laws(Protocol[_S_in, _M_in]):
    """Invariants that hold under any rules. Each method raises a Fault if one is broken."""

    def position(self, state: _S_in, legal: Mapping[int, Sequence[_M_in]]) -> None:
        """`legal` has each seat's moves."""

    def step(self, before: _S_in, move: _M_in, after: _S_in) -> None: ...


@dataclass(frozen=True)
class Scenario(Generic[_T_out]):
    """A family of cases for one property. `share` is how many to run per hundred examples requested."""

    name: str
    claim: str
    draw: Callable[[Random], _T_out]
    share: float
    steps: int = 0  # the most moves to play from a case


@dataclass(frozen=True)
class Rival(Generic[S, M]):
    """A combination, which seat 0 can try to play or have to cover."""

    kind: str
    cards: Sequence[Card]
    rank: float
    move: M = field(repr=False)
    # The position in which it lies on the table, and seat 0 holds these cards.
    facing: Callable[[Sequence[Card]], S] = field(repr=False)

    @property
    def shape(self) -> tuple[str, int]:
        return self.kind, len(self.cards)


@dataclass(frozen=True)
class ClimbingCases(Generic[S, M]):
    """Cases for a game in which each play must cover the last. The first two give a state and some moves."""

    card_sets: Scenario[tuple[S, Sequence[M]]]
    answers: Scenario[tuple[S, Sequence[M]]]
    # So many plays with no card in common: mostly of one shape, and at most so many ranks apart.
    rivals: Callable[[Random, int, int], Sequence[Rival[S, M]]]


class Generators(Protocol[S, M]):
    """Generators of test cases, biased towards rarely used rules.

    Hypothesis shrinks each choice to its first option, so list the simplest first.
    """

    @property
    def CLIMBING(self) -> ClimbingCases[S, M] | None: ...

    @property
    def POSITIONS(self) -> Sequence[Scenario[S]]:
        """A state to examine."""

    @property
    def PLAYOUTS(self) -> Sequence[Scenario[S]]:
        """A state to play on from."""

    @property
    def LAWS_SHARE(self) -> float: ...

    def new_game(self, rng: Random, /) -> S: ...

    def any_start(self, rng: Random, /) -> S: ...

    def weight(self, state: S, move: M, /) -> float:
        """The relative probability that a random playout picks this legal move."""

    def near_misses(self, state: S, legal: Sequence[M], rng: Random, /) -> list[M]:
        """Moves that are nearly legal. A few may be legal."""


@dataclass(frozen=True)
class Check:
    """A part of `verify` other than lockstep play, such as a test of move lists, a solver or the API."""

    name: str
    claim: str
    unit: str  # what it counts
    run: Callable[[int, Random], int]  # (job number, rng) -> number checked; raises a Fault
    jobs: int  # each under a second; the total if it is exhaustive, or else the number in a default run
    is_exhaustive: bool = False
    is_slow: bool = False  # only --exhaustive runs it
    lacks: str | None = None  # why it cannot run here


LISTING = "listing"  # in place of a field: the rule decided that this move exists


class Coverage(Protocol[_S_in, _M_in]):
    def rules_at_work(self, before: _S_in, move: _M_in, after: _S_in, /) -> Mapping[str, Collection[str]]:
        """The rules behind a legal move, most specific first, each with the state fields that it decided."""

    def rules_shown(self, state: _S_in, /) -> Collection[str]:
        """The rules that a starting position exercises by itself."""
