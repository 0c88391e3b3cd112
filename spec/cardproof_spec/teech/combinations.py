"""What a group of cards is, which play covers which, and the plays that a hand holds."""

from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum
from functools import lru_cache
from itertools import combinations, product

from cardproof_spec.cards import Card
from cardproof_spec.climbing import outranks
from cardproof_spec.hooks import hook
from cardproof_spec.teech.cards import JOKER, LADDER, PLAIN, TWO, WILD, Pile, without
from cardproof_spec.teech.rules import Rules

LARGEST_SET = 6
SHORTEST_RUN = 3


class Kind(StrEnum):
    SET = "set"
    SEQUENCE = "sequence"
    DOUBLE_SEQUENCE = "double-sequence"
    TRIPLE_SEQUENCE = "triple-sequence"


MULTIPLES = {Kind.DOUBLE_SEQUENCE: 2, Kind.TRIPLE_SEQUENCE: 3}  # with the cards that each has of a rank


@dataclass(frozen=True)
class Combination:
    kind: Kind
    cards: Pile
    rank: int


@hook
def stands_for(card: Card, other: Card, rules: Rules) -> bool:
    """A Joker stands for any card, and a Two for any but a Joker [set]."""
    return card in (other, JOKER) or (card == TWO and other != JOKER)


def is_set(cards: Pile, rules: Rules) -> bool:
    """A set is up to six cards, each of which is its lowest card or stands for it [set]."""
    return len(cards) <= LARGEST_SET and all(stands_for(card, cards[0], rules) for card in cards)


def run_of(cards: Pile, copies: int, rules: Rules) -> Pile:
    """The three or more ranks in a row that these cards fill with so many copies of each, or none.

    Each rank needs a card of its own [sequence.multiple], so with one copy nothing is wild [sequence].
    """
    run = LADDER[LADDER.index(cards[0]) :][: len(cards) // copies]
    if len(run) < SHORTEST_RUN or len(run) * copies != len(cards) or not set(run) <= set(cards):
        return ()
    spare, gaps = without(cards, run * copies), without(run * copies, cards)
    return run if all(stands_for(card, gap, rules) for card, gap in zip(spare, gaps, strict=True)) else ()


@lru_cache(maxsize=1 << 16)
@hook
def readings(cards: Pile, rules: Rules) -> tuple[Combination, ...]:
    """Every combination that these cards can be played as, if any [play.no-combination].

    A set ranks as its lowest card [set], and a sequence as its highest [sequence]. Only the first draft has
    sequences of pairs and triples [sequence.multiple].
    """
    if not cards:
        return ()
    found = [Combination(Kind.SET, cards, cards[0].rank)] if is_set(cards, rules) else []
    for kind, copies in ({Kind.SEQUENCE: 1} | (MULTIPLES if rules.multiple_sequences else {})).items():
        if run := run_of(cards, copies, rules):
            found.append(Combination(kind, cards, run[-1].rank))
    return tuple(found)


@hook
def covers(play: Combination, table: Combination, rules: Rules) -> bool:
    """Only a higher play of the same kind and length covers [beat.same-shape]."""
    return outranks(play, table)


def playable(hand: Pile, table: Combination | None, rules: Rules) -> list[Combination]:
    """Every lead in the hand, or every play in it that covers the table."""
    return [play for play in leads(hand, rules) if not table or covers(play, table, rules)]


@lru_cache(maxsize=1 << 12)
def leads(hand: Pile, rules: Rules) -> tuple[Combination, ...]:
    """Every set and sequence that the hand holds."""
    return tuple(play for cards in groups(hand, rules) for play in readings(cards, rules))


@hook
def groups(hand: Pile, rules: Rules) -> Iterator[Pile]:
    """The parts of a hand that are worth trying: no combination skips a rank among its plain cards."""
    wilds = list(product(*[range(hand.count(card) + 1) for card in WILD]))
    stretches = [PLAIN[low:high] for low, high in combinations(range(len(PLAIN) + 1), 2)]
    for stretch in [(), *stretches]:
        for counts in product(*[range(1, hand.count(card) + 1) for card in stretch]):
            plain = tuple(card for card, count in zip(stretch, counts, strict=True) for _ in range(count))
            for twos, jokers in wilds:
                yield plain + (TWO,) * twos + (JOKER,) * jokers
