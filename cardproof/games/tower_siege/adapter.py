"""Adapts the Tower Siege engine to the spec's values. The engine makes every decision."""

from collections.abc import Sequence
from random import Random
from typing import Self

from cardproof.core.engine import MatchAdapter, refusing_by
from cardproof.games.tower_siege.conversion import move_of, numbers_of, position_of, state_of, switches_of
from cardproof_engine.tower_siege import Match
from cardproof_engine.tower_siege import game as words
from cardproof_engine.tower_siege.match import word_of
from cardproof_engine.tower_siege.state import NONE
from cardproof_spec.cards import Card
from cardproof_spec.tower_siege import Rule, Rules
from cardproof_spec.tower_siege.state import (
    Assault,
    Attack,
    Discard,
    EndTurn,
    Move,
    PickLine,
    Reshuffle,
    State,
)

_SORTS = {
    Attack: words.ATTACK,
    Assault: words.ASSAULT,
    Discard: words.DISCARD,
    PickLine: words.PICK,
    EndTurn: words.END,
}


def parts_of(move: Move) -> tuple[int, int, tuple[int, ...]]:
    """The move's seat, its encoding, and the order of a reshuffle."""
    if isinstance(move, Reshuffle):
        return NONE, words.SHUFFLE, tuple(numbers_of(move.cards))
    cards = numbers_of(move.cards if isinstance(move, Attack | Discard) else ())
    line = move.line if isinstance(move, Attack | Assault | PickLine) else 0
    return move.seat, word_of(_SORTS[type(move)], line, cards), ()


class Adapter(MatchAdapter[Match]):
    def __init__(self, start: State) -> None:
        self.match = Match(position_of(start))

    @classmethod
    def dealt(cls, deal: Sequence[Card], rules: Rules) -> Self:
        adapter = object.__new__(cls)
        adapter.match = Match.dealt(switches_of(rules), numbers_of(deal))
        return adapter

    def state(self) -> State:
        return state_of(self.match.position())

    def legal_moves(self, seat: int) -> list[Move]:
        return [move_of(seat, word) for word in self.match.legal_moves(seat)]

    def push(self, move: Move) -> None:
        with refusing_by(Rule):
            self.match.push(*parts_of(move))

    def play_out(self, seed: int) -> list[Move]:
        rng, moves = Random(seed), []
        while (seat := self.to_act()) is not None:
            moves.append(move_of(seat, self.match.choose("random", rng.getrandbits(63))))
            self.push(moves[-1])
        return moves
