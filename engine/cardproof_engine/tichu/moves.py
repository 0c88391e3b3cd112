"""A move is one non-negative word: cards in bits 0-55, a rank in 56-59 and a kind in 60-62.

The Dog is the single of rank 0. The Phoenix alone carries the rank beneath it, and its half is implied. Kind
0 is for moves that play no cards; their rank field says which. Seat and wish are passed separately.
"""

from cardproof_engine.jit import kernel

RANK_SHIFT, KIND_SHIFT = 56, 60
ONE_RANK = 1 << RANK_SHIFT
KIND_BITS = 7 << KIND_SHIFT

SINGLE, PAIR, TRIPLE, STAIRS, FULL_HOUSE, STRAIGHT, BOMB = (kind << KIND_SHIFT for kind in range(1, 8))

# GIVE has the receiving seat in its low bits, and EXCHANGE three card numbers, a byte each.
PASS, TAKE, GIVE, GRAND, DECLINE, TICHU, EXCHANGE = (action << RANK_SHIFT for action in range(7))
ACTION_BITS = 127 << RANK_SHIFT


@kernel
def rank_of(play: int) -> int:
    return play >> RANK_SHIFT & 15


@kernel
def gift_number(exchange: int, index: int) -> int:
    """The card for the next seat (0), the partner (1) or the seat before (2)."""
    return exchange >> 8 * index & 63
