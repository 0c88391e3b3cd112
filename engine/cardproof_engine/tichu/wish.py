"""Whether a hand can grant the wish, decided without listing its plays."""

from cardproof_engine.bits import popcount
from cardproof_engine.jit import kernel
from cardproof_engine.tichu.cards import (
    DECK,
    PHOENIX,
    SUITED,
    high_rank,
    of_rank,
    rank_span,
    ranks_held,
    ranks_held_twice,
)
from cardproof_engine.tichu.combinations import covers
from cardproof_engine.tichu.moves import BOMB, FULL_HOUSE, KIND_BITS, RANK_SHIFT, STAIRS, STRAIGHT, rank_of
from cardproof_engine.tichu.rules import WISH_BINDS_BOMBS, WISH_FREES_BOMB_LEAD


@kernel
def can_bomb_with(hand: int, table: int, wish: int) -> bool:
    """Only the longest run through each wished card needs trying."""
    wished = hand & of_rank(wish)
    if popcount(wished) == 4 and covers(BOMB | wish << RANK_SHIFT | wished, table):
        return True
    while wished:
        run = wished & -wished
        wished ^= run
        for _ in range(12):
            run |= (run << 4 | run >> 4) & hand & SUITED
        if popcount(run) >= 5 and covers(BOMB | high_rank(run) << RANK_SHIFT | run, table):
            return True
    return False


@kernel
def lacking(hand: int, rank: int, needed: int) -> int:
    return max(0, needed - popcount(hand & of_rank(rank)))


@kernel
def can_grant(hand: int, table: int, wish: int) -> bool:
    """No switch matters here: the plays that they add are the lowest straight, or contain a bomb."""
    if not wish or not hand & of_rank(wish):
        return False
    if not table or can_bomb_with(hand, table, wish):
        return True
    kind, beaten, size = table & KIND_BITS, rank_of(table), popcount(table & DECK)
    wilds = popcount(hand & PHOENIX)
    if kind in (STRAIGHT, STAIRS):
        length = size // 2 if kind == STAIRS else size
        for top in range(max(beaten + 1, wish), min(15, wish + length)):
            cards = hand & rank_span(top - length + 1, length)
            second_cards = popcount(ranks_held_twice(cards)) if kind == STAIRS else 0
            if popcount(ranks_held(cards)) + second_cards + wilds >= size:
                return True
        return False
    if kind == FULL_HOUSE:
        for other in range(2, 15):
            as_triple = wish > beaten and lacking(hand, wish, 3) + lacking(hand, other, 2) <= wilds
            as_pair = other > beaten and lacking(hand, other, 3) + lacking(hand, wish, 2) <= wilds
            if other != wish and (as_triple or as_pair):
                return True
        return False
    return kind != BOMB and wish > beaten and lacking(hand, wish, size) <= wilds


@kernel
def keeps_wish(move: int, table: int, wish: int, switches: int) -> bool:
    """May a player who can grant the wish make this play or pass?"""
    if move & of_rank(wish):
        return True
    if table:
        return move >= BOMB and not switches & WISH_BINDS_BOMBS
    return move >= BOMB and switches & WISH_FREES_BOMB_LEAD != 0
