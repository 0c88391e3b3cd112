"""A player that is told only what its seat sees, and so cannot cheat."""

from collections.abc import Sequence
from typing import Protocol, TypeVar

from cardproof_spec.zones import View

_M_in = TypeVar("_M_in", contravariant=True)


class Player(Protocol[_M_in]):
    """Plays one seat of one game."""

    def see(self, view: View, turn: int | None) -> None:
        """Called at the deal, and after every move, shuffle and roll. `turn` is the spec's `to_act`."""

    def choose(self, moves: Sequence[_M_in], may_wait: bool) -> int | None:
        """The index of its move among all its legal ones, each variation listed.

        It is asked even if it has only one. Out of turn it `may_wait`, and does so by returning None.
        """

    def made(self, moves: Sequence[_M_in], index: int) -> None:
        """Called in place of `choose` if somebody else chose for the seat, as a person does."""


class PlayerFactory(Protocol[_M_in]):
    """Makes the players of one policy under one set of rules."""

    @property
    def name(self) -> str:
        """As `--policy` takes it, with any budget."""

    @property
    def remarks(self) -> Sequence[str]:
        """What the reader of a result must know about the games played so far."""

    def __call__(self, seat: int, seed: int) -> Player[_M_in]:
        """The seed must tell nothing of the deal."""
