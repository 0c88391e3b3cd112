"""Random cards of a given shape, or nearly that shape, for building test cases."""

from collections import defaultdict
from collections.abc import Sequence
from random import Random

from cardproof_spec.cards import NO_CARDS, Card, Cards
from cardproof_spec.tichu import Rules
from cardproof_spec.tichu.cards import DECK, DOG, DRAGON, FULL_HAND, MAH_JONG, PHOENIX, SUITED
from cardproof_spec.tichu.combinations import BOMBS, Combination, Kind, patterns, readings
from cardproof_spec.tichu.state import State

SPECIALS = (DOG, MAH_JONG, DRAGON, PHOENIX)
Shape = tuple[Kind, int]  # and the number of cards

# The ranks of each combination of a shape, lowest first.
LADDERS: dict[Shape, list[list[int]]] = defaultdict(
    list, {(Kind.SINGLE, 1): [[rank] for rank in range(1, 16)]}
)
for _kind, _top, _ranks in patterns():
    if len(_ranks) <= FULL_HAND and _ranks.count(_top) < 5:
        LADDERS[_kind, len(_ranks)].append(_ranks)
        if _kind is Kind.STRAIGHT and _ranks[0] > 1:
            LADDERS[Kind.STRAIGHT_BOMB, len(_ranks)].append(_ranks)
_OF_RANK = {rank: [card for card in DECK if card.rank == rank] for rank in range(1, 16)}


def any_shape(rng: Random, kinds: Sequence[Kind] = tuple(Kind)[1:]) -> Shape:
    kind = rng.choice(kinds)
    lengths = sorted(length for each, length in LADDERS if each is kind)
    return kind, rng.choice(lengths[:2] * 8 + lengths)


def cards_of(rng: Random, ranks: Sequence[int], taken: Cards = NO_CARDS, one_suit: bool = False) -> Cards:
    """Returns fewer cards if some are already taken."""
    suit, cards = rng.randrange(4), set[Card]()
    for rank in ranks:
        free = [card for card in _OF_RANK[rank] if card not in taken and card not in cards]
        free = [card for card in free if card.suit == suit] if one_suit else free
        cards.update(rng.sample(free, min(1, len(free))))
    return frozenset(cards)


def any_bomb(rng: Random, taken: Cards = NO_CARDS) -> Cards:
    shape = any_shape(rng, BOMBS)
    return cards_of(rng, rng.choice(LADDERS[shape]), taken, shape[0] is Kind.STRAIGHT_BOMB)


def with_phoenix(rng: Random, cards: Cards) -> Cards:
    return cards - set(rng.sample(sorted(cards), min(1, len(cards)))) | {PHOENIX}


def neighbour(rng: Random, cards: Cards, taken: Cards = NO_CARDS) -> Card:
    ranks = {card.rank + step for card in cards for step in (-1, 0, 0, 1, 2)}
    free = [card for card in DECK if card not in taken and card not in cards]
    return rng.choice([card for card in free if card.rank in ranks or card in SPECIALS] or free)


def blemished(rng: Random, cards: Cards, taken: Cards = NO_CARDS) -> Cards:
    """One card fewer, one more, or one changed."""
    fewer, extra = cards - set(rng.sample(sorted(cards), min(1, len(cards)))), neighbour(rng, cards, taken)
    return rng.choice([fewer or cards, fewer | {extra}, fewer | {extra}, cards | {extra}])


def near_shape(rng: Random, shape: Shape | None = None, blemish: bool = False) -> Cards:
    """Cards of a shape, half of the time with the Phoenix."""
    shape = shape or any_shape(rng)
    cards = cards_of(rng, rng.choice(LADDERS[shape]), one_suit=shape[0] is Kind.STRAIGHT_BOMB)
    cards = with_phoenix(rng, cards) if rng.random() < 0.5 else cards
    return blemished(rng, cards) if blemish else cards


def any_table(rng: Random, rules: Rules, shape: Shape, ranks: Sequence[int]) -> Combination:
    cards = cards_of(rng, ranks, one_suit=shape[0] is Kind.STRAIGHT_BOMB)
    if shape[0] in BOMBS or ranks[0] == 15 or rng.random() > 0.15:
        return readings(tuple(sorted(cards)), rules)[0]
    if shape[0] is Kind.SINGLE:
        return readings((PHOENIX,), rules, readings(tuple(cards), rules)[0])[0]
    found = readings(tuple(sorted(with_phoenix(rng, cards))), rules)
    return rng.choice(found or readings(tuple(sorted(cards)), rules))


def facing(rules: Rules, hand: Cards, table: Combination | None = None) -> State:
    """Seat 0 is to answer seat 3. The others hold a card each, which affects no ruling."""
    spare = [frozenset([card]) for card in SUITED if card not in hand.union(table.cards if table else ())]
    return State(rules, (hand, *spare[:3]), table=table, played_by=3 if table else None)
