"""The engine's solver, adapted to the spec's values."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache

from cardproof.games.teech.conversion import move_of, table_word, word_of
from cardproof_engine.teech.solver import Solver
from cardproof_spec import teech as spec
from cardproof_spec.teech.reading import combination_of
from cardproof_spec.teech.state import Move, Play, State, other


@cache
def solver() -> Solver:
    return Solver()


def winning_moves(state: State) -> list[Move]:
    """Every move with which the seat to act can force a win, with open cards: sets first, and a pass last."""
    mine, theirs = (word_of(state.hands[seat]) for seat in (state.turn, other(state.turn)))
    words = solver().winning_moves(mine, theirs, table_word(state.table), state.rules.multiple_sequences)
    return [move_of(state.turn, word) for word in sorted(words, key=lambda word: (not word, word))]


def line_of_play(state: State) -> list[Move]:
    """Plays out the hand. The winning side makes winning moves; the other makes the first legal one."""
    moves = []
    while not state.hand_is_over:
        moves.append((winning_moves(state) or spec.legal_moves(state, state.turn))[0])
        state = spec.apply(state, moves[-1])
    return moves


@dataclass(frozen=True)
class Remark:
    number: int  # in the record, from 1
    move: Move
    winning: list[Move]  # what would have won there

    @property
    def threw_away_win(self) -> bool:
        return bool(self.winning) and self.move not in self.winning


def review(steps: Sequence[tuple[State, Move]]) -> Iterator[Remark]:
    """For each legal move and the state in which it was made, finds the moves that win there."""
    for number, (state, move) in enumerate(steps, start=1):
        if isinstance(move, Play):
            move = Play(move.seat, move.cards, combination_of(move, state.rules).kind)
        yield Remark(number, move, [] if spec.to_act(state) is None else winning_moves(state))
