"""Tichu's `Board`."""

from collections.abc import Iterable
from operator import index

import numpy as np
from numpy.typing import NDArray

from cardproof.games.tichu import conversion
from cardproof.games.tichu.adapter import word_of
from cardproof.games.tichu.game import GAME
from cardproof.games.tichu.move import Move
from cardproof.tools.board.arguments import rules_from, seed_or_chance
from cardproof.tools.board.board import Binding, RoundBoard, names_of
from cardproof_engine import tichu as engine
from cardproof_engine.tichu.state import PHASE_NAMES
from cardproof_spec import tichu as spec
from cardproof_spec.errors import BadInput
from cardproof_spec.tichu import state as values
from cardproof_spec.tichu.notation import read_cards


def _move_of(match: engine.Match, meant: values.Move) -> Move:
    if isinstance(meant, values.Deal):
        raise BadInput("a deal starts a new board: use next_round")
    return Move(meant.seat, *word_of(match, meant))


class Board(RoundBoard[spec.Rules, values.State, values.Move, engine.Match, Move]):
    """One round of Tichu, with the game's running scores. A call that fails changes nothing."""

    __slots__ = ()

    _BINDING = Binding(
        game=GAME,
        match=engine.Match,
        move=Move,
        read_cards=read_cards,
        match_of=lambda state: engine.Match(conversion.position_of(state)),
        state_of=lambda match: conversion.state_of(match.position()),
        move_of=_move_of,
    )

    def __init__(
        self,
        deal: str | Iterable[str] | None = None,
        *,
        seed: int | None = None,
        variant: str | None = None,
        **switches: int,
    ) -> None:
        """Start a game from the 56 cards in the order dealt, from a seed, or at random."""
        self._start(deal, seed, variant, switches)

    @property
    def phase(self) -> str:
        """One of grand, exchange, play, last-gift, scored and over."""
        return PHASE_NAMES[self._match.position().phase]

    @property
    def scores(self) -> tuple[int, int]:
        """The totals of seats 0 and 2, and of 1 and 3."""
        first, second = self._match.position().scores
        return first, second

    @property
    def table(self) -> Move | None:
        """The play to cover."""
        position = self._match.position()
        return Move(position.owner, position.table) if position.table else None

    @property
    def wish(self) -> int | None:
        return self._state().wish

    @property
    def calls(self) -> tuple[str, ...]:
        """For each seat: undecided, none, tichu or grand."""
        return tuple(call.value for call in self._state().calls)

    @property
    def out(self) -> tuple[int, ...]:
        """The seats with no cards left, first out first."""
        return self._state().out

    def tricks(self, seat: int) -> tuple[str, ...]:
        return names_of(sorted(self._state().tricks[self._seat(seat)]))

    def _players(self) -> int:
        return len(values.SEATS)

    def _finish(self, match: engine.Match, seed: int) -> None:
        match.play_out(seed)


def random_rounds(
    count: int, *, seed: int | None = None, variant: str = "standard", **switches: int
) -> NDArray[np.int64]:
    """Deal and play whole rounds at random in compiled code. Each row is the two teams' points in one."""
    if index(count) < 0:
        raise BadInput(f"cannot play {count} rounds")
    rules = conversion.switches_of(rules_from(GAME, variant, switches))
    return np.ascontiguousarray(engine.random_rounds(count, seed_or_chance(seed), rules)[:, :2])
