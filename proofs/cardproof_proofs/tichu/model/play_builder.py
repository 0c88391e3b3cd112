"""Constructs a play from a hand that the model says holds one."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from functools import cache

import z3

from cardproof_proofs.logic import (
    Number,
    both,
    choice,
    either,
    every,
    exactly_one,
    implies,
    no,
    number_if,
    some,
)
from cardproof_proofs.solver import Formula
from cardproof_proofs.tichu.model.available_plays import Options, Wish
from cardproof_proofs.tichu.model.cards import OF_RANK, SUITS, CardSet
from cardproof_proofs.tichu.model.combinations import KINDS, SHAPES, Play, Shape
from cardproof_spec.cards import RANKS, Card
from cardproof_spec.tichu.cards import PHOENIX
from cardproof_spec.tichu.combinations import Kind


def build(options: Options, wish: Wish) -> tuple[dict[Shape, Formula], Formula, Play]:
    """A flag for each shape, the premise that one open shape is picked, and a play made in that shape.

    The play is a function of the flags and the hand. It is the witness that an open shape can be played.
    """
    hand = options.hand
    picked = {shape: z3.Bool(f"picked {index}") for index, shape in enumerate(SHAPES)}
    premise = both(exactly_one(picked.values()), *(implies(picked[s], options.shapes[s]) for s in SHAPES))
    of_kind = {kind: some(picked[s] for s in SHAPES if s.kind is kind) for kind in KINDS}
    needs = cache(lambda rank, count: some(picked[s] for s in SHAPES if s.needs.get(rank, 0) >= count))

    # Take each rank's first cards, or for a straight bomb those of the first suit that has them all.
    whole = [every(implies(needs(r, 1), hand[OF_RANK[r][suit]]) for r in RANKS) for suit in SUITS]
    suit_is = [both(whole[suit], no(some(whole[:suit]))) for suit in SUITS]

    def is_first(card: Card) -> Formula:
        if card == PHOENIX:
            return False
        earlier = CardSet(lambda c: c.rank == card.rank and c < card and hand[c]).copies[card.rank]
        wanted = some(both(earlier.exactly(n), needs(card.rank, n + 1)) for n in range(4))
        in_bomb = card.suit is not None and both(needs(card.rank, 1), suit_is[card.suit])
        return both(hand[card], choice(of_kind[Kind.STRAIGHT_BOMB], in_bomb, wanted))

    first = CardSet(is_first)
    gap = {
        r: some(both(needs(r, n), hand.copies[r].at_most(n - 1)) for n in range(1, 6)) for r in (1, *RANKS)
    }

    # A plain straight that came out in one suit swaps a card: for another suit, or else for the Phoenix.
    flush = both(of_kind[Kind.STRAIGHT], first.is_one_suit, no(some(gap.values())))
    spare = {r: both(flush, needs(r, 1), hand.copies[r].at_least(2)) for r in RANKS}
    by_phoenix = both(flush, no(some(spare.values())), hand[PHOENIX])
    unwished = {r: both(by_phoenix, needs(r, 1), no(wish[r])) for r in RANKS}
    swapped, dropped = _lowest(spare), _lowest(unwished)

    def is_played(card: Card) -> Formula:
        if card == PHOENIX:
            return either(by_phoenix, *gap.values())
        if card.suit is None:
            return first[card]
        is_last = both(hand[card], no(some(hand[c] for c in OF_RANK[card.rank] if c > card)))
        return choice(swapped[card.rank], is_last, both(first[card], no(dropped[card.rank])))

    play = Play(
        CardSet(is_played),
        _selected((KINDS.index(s.kind), picked[s]) for s in SHAPES),
        _selected((s.length, picked[s]) for s in SHAPES),
        _selected((2 * s.rank, picked[s]) for s in SHAPES),
        _selected((2 * rank, flag) for flags in (gap, dropped) for rank, flag in flags.items()),
    )
    return picked, premise, play


def _lowest(flags: Mapping[int, Formula]) -> dict[int, Formula]:
    return {rank: both(flag, no(some(flags[r] for r in flags if r < rank))) for rank, flag in flags.items()}


def _selected(cases: Iterable[tuple[int, Formula]]) -> Number:
    """The number whose flag is set, or 0."""
    flags = defaultdict(list)
    for case, flag in cases:
        flags[case].append(flag)
    selected: Number = 0
    for case in flags:
        selected = number_if(some(flags[case]), case, selected)
    return selected
