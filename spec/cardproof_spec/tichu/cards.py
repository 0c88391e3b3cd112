"""The 56 cards and their points."""

from collections.abc import Iterable

from cardproof_spec.cards import Card, suited_cards
from cardproof_spec.hooks import hook
from cardproof_spec.tichu.rules import Rules

DOG = Card(0, None, "DOG")
MAH_JONG = Card(1, None, "MAH")
DRAGON = Card(15, None, "DRG")
PHOENIX = Card(16, None, "PHX")  # it has no rank of its own: 16 only sorts it last

SUITED = suited_cards("jspt")  # jade, sword, pagoda, star
DECK = (DOG, MAH_JONG, *SUITED, DRAGON, PHOENIX)
FULL_HAND = 14

POINTS_BY_RANK = {5: 5, 10: 10, 13: 10, DRAGON.rank: 25, PHOENIX.rank: -25}  # [score.cards]


@hook
def points(cards: Iterable[Card], rules: Rules) -> int:
    """Fives score 5, Tens and Kings 10, the Dragon 25 and the Phoenix -25 [score.cards]."""
    return sum(POINTS_BY_RANK.get(card.rank, 0) for card in cards)
