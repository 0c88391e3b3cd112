"""The states in which a hand is tried: leading, and facing a play of every shape."""

import numpy as np

from cardproof_engine.bits import popcount
from cardproof_engine.chance import below, some_bits
from cardproof_engine.jit import Rows, Words, kernel
from cardproof_engine.tichu.cards import (
    DECK,
    DOG,
    FIRST_SUIT,
    MAH_JONG,
    PHOENIX,
    SUITED,
    low_rank,
    of_rank,
)
from cardproof_engine.tichu.combinations import readings
from cardproof_engine.tichu.moves import RANK_SHIFT, SINGLE
from cardproof_engine.tichu.state import NOBODY, PLAY_PHASE, state_in

_EMPTY, _CARD, _SPECIAL, _RUN, _HOUSE, _FLUSH = range(6)
# A sort of table, its cards of each rank, and its number of ranks.
_SHAPES = np.array(
    [
        *[(_EMPTY, 0, 0)] * 3,
        *[(_CARD, 1, 1), (_SPECIAL, 1, 1), (_HOUSE, 3, 1), (_FLUSH, 1, 0)] * 2,
        *[(_RUN, width, 1) for width in (2, 2, 3, 3, 4)],
        *[(_RUN, 2, length) for length in range(2, 8)],
        *[(_RUN, 1, length) for length in range(5, 15)],
    ]
)
SITUATIONS = len(_SHAPES)
_TRIES = 30


@kernel
def _some_cards(rng: Words, rest: int, sort: int, width: int, length: int) -> int:
    """Cards for a table of this shape, or none if the ranks drawn have too few left."""
    if sort in (_CARD, _SPECIAL):
        return some_bits(rng, rest & ~DOG & (DECK if sort == _CARD else ~SUITED), 1)
    if sort == _FLUSH:
        rest, length = rest & SUITED & FIRST_SUIT << below(rng, 4), 5 + below(rng, 1 + below(rng, 9))
    lowest = 1 if width == 1 else 2
    low, cards = lowest + below(rng, 16 - length - lowest), 0
    for rank in range(low, low + length):
        cards |= some_bits(rng, rest & (SUITED | MAH_JONG) & of_rank(rank), width)
    if sort == _HOUSE:
        cards |= some_bits(rng, rest & ~cards & of_rank(2 + below(rng, 13)), 2)
    size = width * length + 2 * (sort == _HOUSE)
    if rest & PHOENIX and (popcount(cards) < size or not below(rng, 4)):
        cards = some_bits(rng, cards, size - 1) | PHOENIX
    return cards if popcount(cards) == size else 0


@kernel
def _some_table(rng: Words, rest: int, shape: int, switches: int) -> int:
    """Falls back to a single if the other cards cannot make the shape."""
    sort, width, length = _SHAPES[shape, 0], _SHAPES[shape, 1], _SHAPES[shape, 2]
    if sort == _EMPTY:
        return 0
    for _ in range(_TRIES):
        beneath = SINGLE | 1 + below(rng, 14) << RANK_SHIFT
        first, second = readings(_some_cards(rng, rest, sort, width, length), beneath, switches)
        if first:
            return second if second and below(rng, 2) else first
    return readings(some_bits(rng, rest & SUITED, 1), 0, switches)[0]


@kernel
def set_up(states: Rows, seat: int, hand: int, switches: int, rng: Words) -> None:
    """Fill SITUATIONS rows, which were zero or filled before. The first is a lead with no wish."""
    for index in range(SITUATIONS):
        state = state_in(states[index])
        state.phase, state.switches = PLAY_PHASE, switches
        state.table = _some_table(rng, DECK & ~hand, index, switches)
        state.trick = state.table & DECK
        rest = DECK & ~hand & ~state.trick
        for other in range(4):
            state.hands[other] = hand if other == seat else some_bits(rng, rest, 1)
            rest &= ~state.hands[other]
        state.turn = seat if index == 0 or below(rng, 5) else below(rng, 4)
        owner = seat + 1 + below(rng, 3) & 3 if below(rng, 10) else seat
        state.owner = owner if state.table else NOBODY
        wished = some_bits(rng, hand & SUITED if below(rng, 8) else SUITED, 1)
        state.wish = low_rank(wished) if index and wished and below(rng, 2) else 0
