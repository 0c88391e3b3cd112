"""Which play a group of cards is, and which play covers which. The cards must be a subset of the deck."""

from cardproof_engine.bits import trailing_zeros
from cardproof_engine.jit import kernel
from cardproof_engine.teech.cards import (
    JOKER_RANK,
    PLAIN_BITS,
    RANKS,
    contains,
    rank_span,
    ranks_held,
    size_of,
)
from cardproof_engine.teech.moves import KIND_SHIFT, LENGTH_SHIFT, RANK_SHIFT, SEQUENCE, SET

LARGEST_SET = 6


@kernel
def play_of(kind: int, length: int, rank: int, cards: int) -> int:
    return kind << KIND_SHIFT | length << LENGTH_SHIFT | rank << RANK_SHIFT | cards


@kernel
def as_set(cards: int) -> int:
    """The play, or 0. Whatever lies above the lowest rank must be wild."""
    size, plain = size_of(cards), ranks_held(cards) & PLAIN_BITS
    if size == 0 or size > LARGEST_SET or plain & plain - 1:
        return 0
    return play_of(SET, size, trailing_zeros(cards) >> 2, cards)


@kernel
def as_run(cards: int, width: int) -> int:
    """The sequence with one, two or three cards of each rank, or 0.

    If the plain cards fit in, the wild ones just fill the gaps. Only a Joker fills the top rank.
    """
    size = size_of(cards)
    length = size if width == 1 else size >> 1 if width == 2 else size * 43 >> 7  # a third, up to 36
    low = trailing_zeros(cards) >> 2
    if length < 3 or length * width != size or low + length > RANKS:
        return 0
    run = rank_span(low, length)
    if run & ~ranks_held(cards) or not contains(run * width, cards & PLAIN_BITS):
        return 0
    if low + length == RANKS and cards >> 4 * JOKER_RANK < width:
        return 0
    return play_of(SEQUENCE + width - 1, size, low + length - 1, cards)


@kernel
def reading(cards: int, kind: int, multiples: bool) -> int:
    """The play of this kind that the cards make, or 0. `multiples` allows double and triple sequences."""
    if kind == SET:
        return as_set(cards)
    return as_run(cards, kind - SEQUENCE + 1) if kind == SEQUENCE or multiples else 0


@kernel
def covers(play: int, table: int) -> bool:
    """Kind and length are stored above the rank, and must be equal."""
    return (play ^ table) >> LENGTH_SHIFT == 0 and play >> RANK_SHIFT > table >> RANK_SHIFT
