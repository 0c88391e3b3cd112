"""Sets of cards for an engine to name."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import product
from random import Random

from cardproof.games.tichu.shapes import (
    LADDERS,
    SPECIALS,
    cards_of,
    facing,
    near_shape,
    with_phoenix,
)
from cardproof.tools.conform.cases import Case
from cardproof.tools.conform.corpus import Family
from cardproof_spec.cards import RANKS, Cards
from cardproof_spec.tichu import Rules
from cardproof_spec.tichu.cards import DOG, FULL_HAND, MAH_JONG, PHOENIX, SUITED
from cardproof_spec.tichu.combinations import Kind
from cardproof_spec.tichu.state import Move, Play, State


def families(rules: Rules) -> Sequence[Family[State, Move]]:
    return [
        Family("odd sets", 4000, partial(_named, rules, _odd_sets)),  # far fewer, so a short run has all
        Family("every shape", 2200, partial(_named, rules, _every_shape)),
        Family("near shapes", 2000, partial(_named, rules, _near_shapes)),
        Family("special cards in shapes", 1000, partial(_named, rules, _with_specials), edition=2, share=2),
    ]


def _named(
    rules: Rules, sets: Callable[[Random], Iterator[Cards]], rng: Random
) -> Iterator[Case[State, Move]]:
    for cards in sets(rng):
        if 0 < len(cards) <= FULL_HAND:
            yield Case("name", facing(rules, cards), (Play(0, tuple(sorted(cards))),))


def _odd_sets(rng: Random) -> Iterator[Cards]:
    """Special cards together, runs that wrap around, and too many cards of a rank."""
    runs = [[14, 2, 3, 4, 5], [12, 13, 14, 2, 3], [11, 12, 13, 14, 15], [1, 2, 3, 4, 5], [14, 14, 2, 2]]
    runs += [[1, 2, 2], [14, 14, 15], [2, 2, 4, 4], [3, 3, 3, 4, 4, 4], [5] * 4 + [6], [5] * 4 + [6] * 2]
    found = [frozenset([one, other]) for one in SPECIALS for other in (*SPECIALS, SUITED[0], SUITED[-1])]
    found += [cards_of(rng, [rank] * copies) | {PHOENIX} for rank in RANKS for copies in (3, 4)]
    found += [cards_of(rng, [rank] * 3) | {PHOENIX, special} for rank in (2, 14) for special in SPECIALS[:3]]
    for ranks in runs:
        cards = cards_of(rng, ranks)
        found += [
            cards,
            cards | {PHOENIX},
            cards | {DOG},
            *(cards - {card} | {PHOENIX} for card in sorted(cards)),
        ]
    found.append(frozenset([MAH_JONG, *SUITED[:16:4]]))
    return iter(rng.sample(found, len(found)))


def _every_shape(rng: Random) -> Iterator[Cards]:
    """Each combination of ranks, and with the Phoenix in the place of each rank."""
    found = []
    for (kind, _), ladder in LADDERS.items():
        for ranks in ladder:
            cards = cards_of(rng, ranks, one_suit=kind is Kind.STRAIGHT_BOMB)
            one_each = {card.rank: card for card in sorted(cards)}.values()
            found += [cards, *(cards - {card} | {PHOENIX} for card in one_each)]
    return iter(rng.sample(found, len(found)))


def _with_specials(rng: Random) -> Iterator[Cards]:
    """Each special card added to each shape or replacing one end, at the highest and lowest ranks."""
    ends = [(shape, ladder[end]) for shape, ladder in LADDERS.items() for end in (0, -1)]
    classes = list(product(ends, SPECIALS[:3], (slice(None), slice(1, None), slice(-1)), (False, True)))
    while True:
        for (shape, ranks), special, part, is_wild in rng.sample(classes, len(classes)):
            cards = cards_of(rng, sorted(ranks)[part], one_suit=shape[0] is Kind.STRAIGHT_BOMB)
            yield (with_phoenix(rng, cards) if is_wild else cards) | {special}


def _near_shapes(rng: Random) -> Iterator[Cards]:
    while True:
        yield near_shape(rng, blemish=True)
