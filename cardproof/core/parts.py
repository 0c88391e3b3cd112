"""What a game supplies beyond its spec. Most parts are a module in the game's folder."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from random import Random
from typing import Generic, Protocol, TypeVar

# Throughout cardproof: a game's rules value, its state and its move.
R = TypeVar("R")
S = TypeVar("S")
M = TypeVar("M")

_S_in = TypeVar("_S_in", contravariant=True)
_M_in = TypeVar("_M_in", contravariant=True)
_T_out = TypeVar("_T_out", covariant=True)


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
    def PLAYOUTS(self) -> Sequence[Scenario[S]]:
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
