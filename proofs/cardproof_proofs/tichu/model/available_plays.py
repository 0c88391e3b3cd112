"""What a hand can play, stated without a variable for the play, so that a formula can negate it."""

from collections.abc import Collection, Mapping
from functools import cache

from cardproof_proofs.logic import (
    Number,
    at_most_one,
    both,
    either,
    every,
    implies,
    no,
    some,
)
from cardproof_proofs.solver import Formula
from cardproof_proofs.tichu.model.cards import OF_RANK, SUITS, CardSet, Switches
from cardproof_proofs.tichu.model.combinations import (
    KINDS,
    NO_PLAY,
    SHAPES,
    TAKE_THE_PHOENIX,
    Play,
    Shape,
    covers,
    lone_phoenix_halves,
    may_follow,
)
from cardproof_spec.cards import RANKS
from cardproof_spec.tichu.cards import PHOENIX
from cardproof_spec.tichu.combinations import Kind

Wish = Mapping[int, Formula]  # a flag for each rank, of which at most one is set


def wish_for(rank: Number) -> Wish:
    return {wished: rank == wished for wished in RANKS}


def grants(cards: CardSet, wish: Wish) -> Formula:
    return some(both(wished, cards.copies[rank].at_least(1)) for rank, wished in wish.items())


def _has_run_in(hand: CardSet, shape: Shape, suit: int) -> Formula:
    return every(hand[OF_RANK[rank][suit]] for rank in shape.needs)


def shapes_held(hand: CardSet, switches: Switches) -> dict[Shape, Formula]:
    """For each shape, whether some of the hand's cards can be played as it."""
    short_of = cache(lambda rank, count: no(hand.copies[rank].at_least(count)))

    def holds(shape: Shape) -> Formula:
        if shape.kind is Kind.STRAIGHT_BOMB:
            return some(_has_run_in(hand, shape, suit) for suit in SUITS)
        gaps = {rank: short_of(rank, count) for rank, count in shape.needs.items()}
        natural = no(some(gaps.values()))
        if shape.kind not in TAKE_THE_PHOENIX:
            return natural
        if shape.kind is Kind.STRAIGHT and 1 not in gaps:
            cards = [card for rank in gaps for card in OF_RANK[rank]]
            mixed = every(some(hand[card] for card in cards if card.suit != suit) for suit in SUITS)
            natural = both(natural, either(mixed, switches["flush_as_straight"]))
        mended = both(
            hand[PHOENIX],
            at_most_one(gaps.values()),
            no(some(short_of(rank, count - 1) for rank, count in shape.needs.items())),
            implies(gaps.get(1, False), switches["phoenix_as_one"]),
        )
        return both(shape.is_allowed(switches), either(natural, mended))

    return {shape: holds(shape) for shape in SHAPES}


class Options:
    """The plays that a hand has for a table, whoever's turn it is."""

    def __init__(self, hand: CardSet, table: Play, switches: Switches) -> None:
        self.hand, self.table, self.switches = hand, table, switches
        leads = no(table.cards.any)
        beats = cache(
            lambda kind, n, halves: either(leads, covers(Play(NO_PLAY.cards, kind, n, halves, 0), table))
        )
        self.shapes = {
            shape: held is not False
            and both(held, beats(KINDS.index(shape.kind), shape.length, 2 * shape.rank))
            for shape, held in shapes_held(hand, switches).items()
        }
        halves = lone_phoenix_halves(table)
        self.lone_phoenix = Play(CardSet.known([PHOENIX]), KINDS.index(Kind.SINGLE), 1, halves, halves)
        self.has_lone_phoenix = both(hand[PHOENIX], may_follow(self.lone_phoenix, table))

    def can_play(self, kinds: Collection[Kind] = KINDS, length: int = 1) -> Formula:
        """A play of one of these kinds, with at least `length` cards."""
        shaped = some(
            open_ for shape, open_ in self.shapes.items() if shape.kind in kinds and shape.length >= length
        )
        return either(shaped, Kind.SINGLE in kinds and length <= 1 and self.has_lone_phoenix)

    def can_grant(self, wish: Wish, kinds: Collection[Kind] = KINDS) -> Formula:
        return some(
            both(wished, self._can_play_a(rank, kinds))
            for rank, wished in wish.items()
            if wished is not False
        )

    def _can_play_a(self, rank: int, kinds: Collection[Kind]) -> Formula:
        shaped = some(
            open_ for shape, open_ in self.shapes.items() if rank in shape.needs and shape.kind in kinds
        )
        return both(self.hand.copies[rank].at_least(1), shaped)
