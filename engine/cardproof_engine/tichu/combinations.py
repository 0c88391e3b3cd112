"""What a set of cards is, and which play covers which."""

from cardproof_engine.bits import popcount, trailing_zeros
from cardproof_engine.jit import kernel
from cardproof_engine.tichu.cards import (
    DECK,
    DOG,
    DRAGON,
    FIRST_SUIT,
    MAH_JONG,
    PHOENIX,
    SUITED,
    high_rank,
    low_rank,
    of_rank,
    rank_span,
    ranks_held,
    ranks_held_thrice,
    ranks_held_twice,
)
from cardproof_engine.tichu.moves import (
    BOMB,
    FULL_HOUSE,
    KIND_BITS,
    ONE_RANK,
    PAIR,
    RANK_SHIFT,
    SINGLE,
    STAIRS,
    STRAIGHT,
    TRIPLE,
    rank_of,
)
from cardproof_engine.tichu.rules import FIVE_AS_FULL_HOUSE, FLUSH_AS_STRAIGHT, PHOENIX_AS_ONE


@kernel
def four_bombs(hand: int) -> int:
    """The ranks of which the hand has all four cards."""
    halves = hand & SUITED & hand >> 2
    return halves & halves >> 1 & FIRST_SUIT


@kernel
def straight_bomb_feet(hand: int) -> int:
    """The lowest card of each five in a row in one suit. A shift by a nibble keeps the suit."""
    twos = hand & SUITED & hand >> 4
    return twos & twos >> 8 & hand >> 16


@kernel
def has_bomb(hand: int) -> bool:
    return (four_bombs(hand) | straight_bomb_feet(hand)) != 0


@kernel
def is_one_suit(cards: int) -> bool:
    return cards & ~(SUITED & FIRST_SUIT << (trailing_zeros(cards) & 3)) == 0


@kernel
def single(card: int, table: int) -> int:
    rank = low_rank(card)
    if card == DOG:
        rank = 0
    elif card == DRAGON:
        rank = 15
    elif card == PHOENIX and table & KIND_BITS == SINGLE:
        rank = min(rank_of(table), 14)
    return SINGLE | rank << RANK_SHIFT | card


@kernel
def straight_readings(cards: int, switches: int) -> tuple[int, int]:
    """The readings of five or more cards of different ranks."""
    real = cards & ~PHOENIX
    low, high = low_rank(real), high_rank(real)
    slack = popcount(cards) - (high - low + 1)
    play = high << RANK_SHIFT | cards
    if slack == 0 and is_one_suit(cards):
        return BOMB | play, STRAIGHT | play if switches & FLUSH_AS_STRAIGHT else 0
    if slack == 0:
        return STRAIGHT | play, 0
    if slack < 0:
        return 0, 0
    # The natural cards have no gap, so the Phoenix goes at an end.
    at_foot = STRAIGHT | play if low > (1 if switches & PHOENIX_AS_ONE else 2) else 0
    if high == 14:
        return at_foot, 0
    return (STRAIGHT | play) + ONE_RANK, at_foot


@kernel
def readings(cards: int, table: int, switches: int) -> tuple[int, int]:
    """The plays that a set of cards can be. There are at most two; 0 fills the rest."""
    size = popcount(cards)
    if size == 1:
        return single(cards, table), 0
    if size == 0 or cards & (DOG | DRAGON):
        return 0, 0
    real = cards & ~PHOENIX
    distinct = popcount(ranks_held(real))
    if size >= 5 and distinct == popcount(real):
        return straight_readings(cards, switches)
    if cards & MAH_JONG:
        return 0, 0

    low, high = low_rank(real), high_rank(real)
    play = high << RANK_SHIFT | cards
    triples = ranks_held_thrice(real)
    if distinct == 1:
        if size <= 3:
            return (PAIR if size == 2 else TRIPLE) | play, 0
        if cards == real:
            return BOMB | play, 0
        if size == 5 and switches & FIVE_AS_FULL_HOUSE:
            return FULL_HOUSE | play, 0
    elif distinct == 2 and size == 5:
        if not triples:
            return FULL_HOUSE | play, FULL_HOUSE | low << RANK_SHIFT | cards
        if not four_bombs(real):
            return FULL_HOUSE | low_rank(triples) << RANK_SHIFT | cards, 0
    elif size == 2 * distinct and distinct == high - low + 1 and not triples:
        return STAIRS | play, 0
    return 0, 0


@kernel
def phoenix_halves(play: int) -> int:
    """Twice the rank that the Phoenix has in a play, or 0 if it is not there."""
    kind, rank, real = play & KIND_BITS, rank_of(play), play & DECK & ~PHOENIX
    if not play & PHOENIX:
        return 0
    if kind == SINGLE:
        return 2 * rank + 1
    if kind == STRAIGHT:
        length = popcount(real) + 1
        rank = low_rank(rank_span(rank - length + 1, length) & FIRST_SUIT & ~ranks_held(real))
    elif kind == STAIRS:
        rank = low_rank(ranks_held(real) & ~ranks_held_twice(real))
    elif kind == FULL_HOUSE and popcount(real & of_rank(rank)) == 3:
        rank = low_rank(real & ~of_rank(rank))
    return 2 * rank


@kernel
def covers(play: int, table: int) -> bool:
    """With kind and length equal, the top byte orders two plays. The Phoenix alone wins a tie."""
    longer = popcount(play & DECK) - popcount(table & DECK)
    if play & KIND_BITS != table & KIND_BITS:
        return play >= BOMB
    if longer != 0:
        return play >= BOMB and longer > 0
    if play & DECK == PHOENIX:
        return rank_of(play) >= rank_of(table)
    return rank_of(play) > rank_of(table)
