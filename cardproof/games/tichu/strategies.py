"""Hypothesis strategies for Tichu's cards and positions. They build values directly, and reject none."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import fields, replace
from functools import cache
from typing import TypeVar

from hypothesis import strategies as st

from cardproof_spec import tichu as spec
from cardproof_spec.cards import NO_CARDS, RANKS, Card, Cards
from cardproof_spec.tichu.cards import DECK, DOG, DRAGON, FULL_HAND, MAH_JONG, PHOENIX, SUITED
from cardproof_spec.tichu.combinations import Combination, Kind, patterns, readings
from cardproof_spec.tichu.rules import Rules
from cardproof_spec.tichu.state import SEATS, Call, State, after, partner

T = TypeVar("T")
Shape = tuple[Kind, int]  # a kind and a number of cards

SPECIALS = (PHOENIX, MAH_JONG, DRAGON, DOG)
_SUITS_OF = {rank: [card for card in SUITED if card.rank == rank] for rank in RANKS} | {1: [MAH_JONG]}
_PATTERNS: dict[Shape, list[list[int]]] = defaultdict(list, {(Kind.SINGLE, 1): [[rank] for rank in RANKS]})
for _kind, _, _ranks in patterns():
    if len(_ranks) <= FULL_HAND:
        _PATTERNS[_kind, len(_ranks)].append(_ranks)
        if _kind is Kind.STRAIGHT and 1 not in _ranks:
            _PATTERNS[Kind.STRAIGHT_BOMB, len(_ranks)].append(_ranks)


@cache
def one_in(times: int) -> st.SearchStrategy[bool]:
    return st.sampled_from([False] * (times - 1) + [True])


@cache
def _indexes(count: int) -> st.SearchStrategy[int]:
    return st.sampled_from(range(count))


def pick(draw: st.DrawFn, options: Sequence[T]) -> T:
    """As `sampled_from`, which costs far more to build than to draw from."""
    return options[draw(_indexes(len(options)))]


_SWITCHES = [field.name for field in fields(Rules)]
rule_sets = st.one_of(
    st.just(Rules()),
    st.sampled_from([Rules(**{name: True}) for name in _SWITCHES]),
    st.builds(Rules, **dict.fromkeys(_SWITCHES, st.booleans())),
)


def draw_shape(draw: st.DrawFn, kinds: tuple[Kind, ...] = tuple(Kind)[1:]) -> Shape:
    """Every kind equally often, and short ones more often than long."""
    kind = pick(draw, kinds)
    lengths = sorted(length for known, length in _PATTERNS if known is kind)
    return kind, pick(draw, lengths[:2] * 6 + lengths)


def draw_cards(draw: st.DrawFn, shape: Shape, taken: Cards = NO_CARDS) -> Cards:
    """Cards in a shape. It falls short where its cards are taken, and the Phoenix may stand in."""
    if shape[0] is Kind.SINGLE and draw(st.booleans()):
        return frozenset([pick(draw, SPECIALS[:3])]) - taken
    ranks = pick(draw, _PATTERNS[shape])
    one_suit = shape[0] is Kind.STRAIGHT_BOMB
    suit = pick(draw, range(4))
    cards: set[Card] = set()
    for rank in ranks:
        free = [card for card in _SUITS_OF[rank] if card not in taken and card not in cards]
        if free:
            cards.add(free[(suit if one_suit else pick(draw, range(4))) % len(free)])
    is_bomb = shape[0] in (Kind.FOUR_BOMB, Kind.STRAIGHT_BOMB)
    if cards and PHOENIX not in taken and draw(one_in(8 if is_bomb else 3)):
        if len(cards) == len(ranks):
            cards.remove(pick(draw, sorted(cards)))
        cards.add(PHOENIX)
    return frozenset(cards)


def draw_blemish(draw: st.DrawFn, cards: Cards, taken: Cards = NO_CARDS) -> Cards:
    """The same cards, or with one more, one fewer or one changed."""
    if len(cards) > 1 and draw(one_in(4)):
        cards -= {pick(draw, sorted(cards))}
    if not cards or (len(cards) < FULL_HAND and draw(one_in(3))):
        ranks = {card.rank + step for card in cards for step in (-1, 0, 1)}
        free = [card for card in DECK if card not in taken | cards]
        near = [card for card in free if card.rank in ranks or card in SPECIALS]
        cards |= {pick(draw, near or free)}
    return cards


@st.composite
def card_sets(draw: st.DrawFn) -> Cards:
    """Combinations, sets that narrowly fail to be one, and a few of any cards at all."""
    if draw(one_in(8)):
        return frozenset(draw(st.lists(st.sampled_from(DECK), min_size=1, max_size=FULL_HAND, unique=True)))
    return draw_blemish(draw, draw_cards(draw, draw_shape(draw)))


def draw_table(draw: st.DrawFn, rules: Rules) -> Combination:
    cards = tuple(sorted(draw_cards(draw, draw_shape(draw))))
    if cards == (PHOENIX,):
        rank = draw(st.integers(1, 14)) + 0.5
        return Combination(Kind.SINGLE, cards, rank, rank)
    return pick(draw, readings(cards, rules) or readings(cards[:1], rules))


def draw_hand(draw: st.DrawFn, table: Combination | None, taken: Cards, most: int) -> Cards:
    """A few shapes, likely the table's and a bomb among them, and some loose cards."""
    wanted = [draw_shape(draw)] if not table or draw(one_in(4)) else [(table.kind, table.length)] * 2
    if draw(one_in(3)):
        wanted.insert(0, draw_shape(draw, (Kind.FOUR_BOMB, Kind.STRAIGHT_BOMB)))
    hand = NO_CARDS
    for shape in wanted:
        cards = draw_cards(draw, shape, taken)
        hand |= cards if len(hand | cards) <= most else NO_CARDS
    free = [card for card in DECK if card not in taken]
    free += [card for card in SPECIALS if card not in taken] * 6
    loose = pick(draw, range(0 if hand else 1, min(4, most - len(hand)) + 1))
    return hand.union(pick(draw, free) for _ in range(loose))


scores = st.one_of(
    st.just((0, 0)),
    st.tuples(*[st.integers(160, 199).map(lambda fives: 5 * fives)] * 2),
    st.tuples(*[st.integers(-60, 199).map(lambda fives: 5 * fives)] * 2),
)


@st.composite
def positions(draw: st.DrawFn, most_cards: int = FULL_HAND) -> State:
    """A moment in the play of a round, with all 56 cards somewhere."""
    rules = draw(rule_sets)
    table = None if draw(one_in(4)) else draw_table(draw, rules)
    turn = pick(draw, SEATS)
    played_by = after(turn, pick(draw, [3, 3, 3, 2, 1, 0])) if table else None
    first_out = pick(draw, [seat for seat in SEATS if seat != turn or seat == played_by])
    second_out = next(s for s in SEATS if s not in (first_out, partner(first_out), turn))
    out = (first_out, second_out)[: draw(st.integers(0, 2))]

    taken = frozenset(table.cards if table else ())
    held = dict.fromkeys(out, NO_CARDS)
    for seat in (after(turn, steps) for steps in range(4) if after(turn, steps) not in out):
        held[seat] = draw_hand(draw, table, taken, most_cards if seat == turn else min(most_cards, 7))
        taken |= held[seat]
    in_hand = [card.rank for card in sorted(held[turn]) if card.rank in RANKS]
    wish = pick(draw, in_hand * 4 + list(RANKS)) if draw(st.booleans()) else None

    rng = draw(st.randoms(use_true_random=True))
    piles: list[set[Card]] = [set() for _ in range(5)]
    for card in DECK:
        if card not in taken:
            rng.choice(piles if table else piles[:4]).add(card)
    return State(
        rules,
        hands=tuple(held[seat] for seat in SEATS),
        scores=draw(scores),
        calls=tuple(rng.choice([Call.NONE] * 4 + [Call.TICHU, Call.GRAND]) for _ in SEATS),
        turn=turn,
        table=table,
        played_by=played_by,
        beneath=frozenset(piles[4]),
        wish=wish,
        tricks=tuple(map(frozenset, piles[:4])),
        out=out,
    )


@st.composite
def deals(draw: st.DrawFn) -> State:
    """The start of a round. Some decks are barely shuffled, which deals bombs and long straights."""
    rng = draw(st.randoms(use_true_random=True))
    spread = pick(draw, [1000, 1000, 30])
    by_suit = draw(st.booleans())
    stacked = sorted(DECK, key=lambda card: (card.suit or 0, card.rank)) if by_suit else DECK
    order = sorted(enumerate(stacked), key=lambda placed: placed[0] + rng.uniform(0, spread))
    return replace(spec.start([card for _, card in order], draw(rule_sets)), scores=draw(scores))
