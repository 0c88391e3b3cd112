"""Prunes a set that spends a wild card while keeping a weaker card that would do and is in no run.

A card in no run of three can only ever be played in a set. Keep the wild card instead, and every line of play
is still open, with sets that rank at least as high. So the thriftier set wins whenever the other does.
"""

from cardproof_engine.jit import kernel
from cardproof_engine.teech.cards import CARD_BITS, JOKER, TWO, ranks_held
from cardproof_engine.teech.moves import KIND_SHIFT, RANK_SHIFT, SET


@kernel
def lesser_cards(play: int) -> int:
    """One of each card that could replace a wild card in this play: its own rank, or a Two for a Joker."""
    cards, own = play & CARD_BITS, 1 << 4 * (play >> RANK_SHIFT & 15)
    if play >> KIND_SHIFT != SET or cards < TWO:
        return 0
    return (own if own < TWO else 0) | (TWO if own < JOKER <= cards else 0)


@kernel
def loose_ranks(hand: int) -> int:
    """One card of each rank held that lies in no run of three."""
    held = ranks_held(hand)
    middles = held & held << 4 & held >> 4
    return held & ~(middles | middles << 4 | middles >> 4)
