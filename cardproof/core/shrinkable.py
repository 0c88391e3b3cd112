"""Choices that seldom change a generated case, but let Hypothesis shrink it by removing cards."""

from collections.abc import Iterable
from random import Random

from cardproof_spec.cards import Card

_DROPPED = 50  # one card in so many


def most_of(hand: Iterable[Card], rng: Random) -> list[Card]:
    """Each card has a choice of its own. A hand is never emptied."""
    cards = sorted(hand)
    return [card for card in cards if len(cards) == 1 or rng.randrange(_DROPPED)] or cards[:1]


def usually_all(pile: Iterable[Card], rng: Random) -> list[Card]:
    """One choice for a pile whose cards seldom matter. It shrinks to the lowest few, or none."""
    cards, kept = sorted(pile), rng.randrange(_DROPPED)
    return cards[:kept] if kept < 4 else cards
