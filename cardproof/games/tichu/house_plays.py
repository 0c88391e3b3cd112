"""The plays in a hand under a house rule.

The spec only tries subsets of the table's length, and looks for bombs only within a rank or a suit. A house
rule can make both shortcuts wrong.
"""

from collections import deque
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import cache, lru_cache
from itertools import combinations

from cardproof.core.rule_hooks import compiles_as
from cardproof_spec.cards import Card, Cards
from cardproof_spec.hooks import hook, in_force
from cardproof_spec.tichu import Rules
from cardproof_spec.tichu.cards import PHOENIX
from cardproof_spec.tichu.combinations import (
    BOMBS,
    PATTERNS,
    Combination,
    covers,
    playable_bombs,
    readings,
)

Held = Callable[[Cards, Rules], list[Combination]]  # the combinations of two or more cards

_searched: deque[tuple[Cards, Rules, list[Combination]]] = deque(maxlen=16)


@hook
def is_bomb(play: Combination, rules: Rules) -> bool:
    return play.kind in BOMBS


@dataclass(frozen=True)
class _HousePlay(Combination):
    """Carries the rules, so that `play.is_bomb` follows the house rule in the spec and in the user's code."""

    rules: Rules = field(kw_only=True, compare=False, repr=False)

    @property
    def is_bomb(self) -> bool:
        return is_bomb(self, self.rules)


def house_play(play: Combination, rules: Rules) -> Combination:
    """The same play, with an `is_bomb` that follows these rules."""
    if is_bomb.__name__ not in rules.hooks:
        return play
    return _HousePlay(play.kind, play.cards, play.rank, play.phoenix, rules=rules)


def playable_among(held: Held, hand: Cards, table: Combination | None, rules: Rules) -> Iterator[Combination]:
    singles = [play for card in sorted(hand) for play in readings((card,), rules, table)]
    return (play for play in singles + held(hand, rules) if not table or covers(play, table, rules))


@lru_cache(maxsize=256)
def _held_in_any_subset(hand: Cards, rules: Rules) -> list[Combination]:
    cards, read = sorted(hand), in_force(readings, rules)
    subsets = (some for size in range(2, len(cards) + 1) for some in combinations(cards, size))
    return [play for some in subsets for play in read(some, rules)]


@compiles_as(_held_in_any_subset)
@lru_cache(maxsize=256)
def held_in_any_shape(hand: Cards, rules: Rules) -> list[Combination]:
    """A hand only shrinks, so one search serves for the whole round."""
    for larger, its_rules, plays in list(_searched):
        if hand <= larger and rules == its_rules:
            return [play for play in plays if hand.issuperset(play.cards)]
    plays = _held_in_any_subset(hand, rules)
    if len(hand) > 6:
        _searched.appendleft((hand, rules, plays))
    return plays


@lru_cache(maxsize=256)
def held_in_usual_shapes(hand: Cards, rules: Rules) -> list[Combination]:
    """Skips subsets whose ranks are not a prefix of any pattern. Safe unless the file defines `readings`."""
    prefixes, read = _prefixes(PHOENIX in hand), in_force(readings, rules)
    parts: list[tuple[tuple[Card, ...], tuple[int, ...]]] = [((), ())]
    for card in sorted(hand - {PHOENIX}):
        grown = [((*cards, card), (*ranks, card.rank)) for cards, ranks in parts]
        parts += [part for part in grown if part[1] in prefixes]
    subsets = [cards for cards, _ in parts] + [(*cards, PHOENIX) for cards, _ in parts if PHOENIX in hand]
    return [play for some in subsets if len(some) > 1 for play in read(some, rules)]


@cache
def _prefixes(with_a_gap: bool) -> set[tuple[int, ...]]:
    gapped = [ranks[:gap] + ranks[gap + 1 :] for ranks in PATTERNS if with_a_gap for gap in range(len(ranks))]
    return {ranks[:length] for ranks in (*PATTERNS, *gapped) for length in range(len(ranks) + 1)}


def likely_bombs(hand: Cards, rules: Rules, table: Combination | None = None) -> list[Combination]:
    """For generating test cases. It is exact under the usual rules, but may miss a house rule's bombs."""
    if playable_bombs.__name__ not in rules.hooks:
        return playable_bombs(hand, table, rules)
    plays = playable_among(held_in_usual_shapes, hand, None, type(rules)())
    return [play for play in plays if play.is_bomb and (not table or covers(play, table, rules))]
