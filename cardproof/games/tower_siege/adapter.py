"""The Tower Siege engine behind the spec's values. Every decision in here is the engine's."""

from random import Random

from cardproof.core.adapting import MatchAdapter, refusing_by
from cardproof.games.tower_siege.conversion import move_of, numbers_of, position_of, state_of
from cardproof_engine.tower_siege import Match
from cardproof_engine.tower_siege import game as words
from cardproof_spec.tower_siege import Rule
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


class Adapter(MatchAdapter[Match]):
    def __init__(self, start: State) -> None:
        self.match = Match(position_of(start))

    def state(self) -> State:
        return state_of(self.match.position())

    def legal_moves(self, seat: int) -> list[Move]:
        return [move_of(seat, word) for word in self.match.legal_moves(seat)]

    def push(self, move: Move) -> None:
        cards = numbers_of(move.cards if isinstance(move, Attack | Discard | Reshuffle) else ())
        line = move.line if isinstance(move, Attack | Assault | PickLine) else 0
        with refusing_by(Rule):
            if isinstance(move, Reshuffle):
                self.match.reshuffle(cards)
            else:
                self.match.push(move.seat, _SORTS[type(move)], line, cards)

    def play_out(self, seed: int) -> list[Move]:
        rng, moves = Random(seed), []
        while (seat := self.to_act()) is not None:
            moves.append(move_of(seat, self.match.choose("random", rng.getrandbits(63))))
            self.push(moves[-1])
        return moves
