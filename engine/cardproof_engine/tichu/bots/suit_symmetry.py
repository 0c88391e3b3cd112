"""Plays that differ only in suits that cannot matter.

After the exchange a hand only shrinks, so a card outside its straight bombs will never be in one.
Such cards of one rank can stand in for each other, and a merged list plays the lowest suits first.
"""

from cardproof_engine.jit import Words, kernel
from cardproof_engine.tichu.cards import SUITED, higher_suits
from cardproof_engine.tichu.combinations import straight_bomb_feet
from cardproof_engine.tichu.moves import SINGLE


@kernel
def merge_suits(out: Words, count: int, hand: int) -> int:
    """Reduces `out[:count]` to one play from each group of equivalent plays, and returns the new length."""
    feet = straight_bomb_feet(hand)
    alike = hand & SUITED & ~(feet | feet << 4 | feet << 8 | feet << 12 | feet << 16)
    kept = 0
    for index in range(count):
        out[kept] = move = out[index]
        kept += (move < SINGLE) | (higher_suits(alike & ~move) & alike & move == 0)
    return kept
