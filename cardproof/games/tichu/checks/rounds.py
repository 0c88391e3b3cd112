"""Sample rounds for the checks to inspect. The engine lists the moves, and the spec makes them."""

from collections.abc import Iterator
from dataclasses import dataclass
from random import Random

import numpy as np
from numpy.typing import NDArray

from cardproof.core.violations import History
from cardproof.games.tichu import generators
from cardproof.games.tichu.batch import Batch
from cardproof.games.tichu.board import Board
from cardproof.games.tichu.conversion import SeatMove, move_of, position_of
from cardproof.games.tichu.round import Round
from cardproof_engine.jit import Rows
from cardproof_engine.tichu import Match
from cardproof_engine.tichu.state import LAYOUT, STATE_WORDS
from cardproof_spec import tichu as spec
from cardproof_spec.cards import RANKS
from cardproof_spec.tichu.state import SEATS, Move, Play, State
from cardproof_spec.tichu.wish import may_wish

_MOST_WEIGHED = 30  # moves of a seat; an exchange has thousands


@dataclass(frozen=True)
class Moment:
    """A position, and the move that is about to be made in it: none at the end of the round."""

    history: History[State, Move]
    state: State
    game: Round  # a copy of its own
    move: SeatMove | None = None
    word: int = 0
    wish: int = 0


def board_at(state: State) -> Board:
    return Board._of(Match(position_of(state)))


def moments(start: State, rng: Random) -> Iterator[Moment]:
    """Includes what random play lacks: calls, long plays, and wishes that stay open for a long time."""
    state, game, made = start, Round(board_at(start)), list[Move]()
    while (actor := spec.to_act(state)) is not None:
        options = []
        for seat in dict.fromkeys([actor, rng.choice(SEATS)]):
            words = game.legal_moves(seat)
            options += [(move_of(seat, w), w) for w in rng.sample(words, min(len(words), _MOST_WEIGHED))]
        [(move, word)] = rng.choices(options, [generators.weight(state, move) for move, _ in options])
        wish = rng.choice(RANKS) if isinstance(move, Play) and may_wish(move, state.rules) else 0
        move = move_of(move.seat, word, wish)
        yield Moment(History(start, tuple(made)), state, game.copy(), move, word, wish)
        state = spec.apply(state, move)
        game.push(word, wish, move.seat)
        made.append(move)
    yield Moment(History(start, tuple(made)), state, game)


def batch_of(games: list[Round], seed: int) -> Batch:
    batch = Batch.repeat(games[0], len(games), seed=seed)
    batch.states[:] = [game.state for game in games]
    return batch


def records_of(batch: Batch) -> NDArray[np.void]:
    return np.ascontiguousarray(batch.states[:, :STATE_WORDS]).view(LAYOUT)


def piles_of(batch: Batch) -> Rows:
    """For each round: the four hands, and then the cards that each seat is still to be dealt."""
    states = records_of(batch)
    hands, unseen = states["hands"][:, 0], states["unseen"]
    return np.hstack([hands & ~unseen, hands & unseen])
