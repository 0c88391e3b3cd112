"""A game at any moment: the round, what comes before its first lead, and the teams' totals."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import combinations
from typing import Any

import z3

from cardproof_proofs.logic import Number, both, choice, either, every, exactly_one, implies, no, some, value
from cardproof_proofs.solver import Formula
from cardproof_proofs.tichu.model.cards import CardSet, Switches, setting
from cardproof_proofs.tichu.model.combinations import NO_PLAY
from cardproof_proofs.tichu.model.round import NOBODY, Round, Seat, flags, seat_is
from cardproof_proofs.tichu.model.trick import NO_WISH
from cardproof_spec.cards import Card
from cardproof_spec.tichu.cards import DECK, FULL_HAND
from cardproof_spec.tichu.state import SEATS, TEAMS, Call, Phase, State

TOTAL_BITS = 64
NOTHING = NO_PLAY.cards

Gifts = Sequence[CardSet]  # a card each for the next seat, the partner and the seat before
NO_GIFTS: Gifts = (NOTHING,) * 3


def gifts_of(cards: Sequence[Card]) -> Gifts:
    return [CardSet.known([card]) for card in cards] or NO_GIFTS


def are_gifts_from(gifts: Gifts, hand: CardSet) -> Formula:
    return both(
        *(both(exactly_one(gift.has.values()), gift.within(hand)) for gift in gifts),
        *(one.apart_from(other) for one, other in combinations(gifts, 2)),
    )


def _share_the_deck(piles: Sequence[CardSet]) -> Formula:
    return every(exactly_one(pile[card] for pile in piles) for card in DECK)


def is_shuffle(order: Sequence[CardSet]) -> Formula:
    """Each place has one card, and each card one place."""
    return both(_share_the_deck(order), *(exactly_one(place.has.values()) for place in order))


def is_deal(hands: Sequence[CardSet]) -> Formula:
    return both(_share_the_deck(hands), *(hand.count == FULL_HAND for hand in hands))


def ends_game(totals: Sequence[Number], switches: Switches) -> Formula:
    target = setting(switches, "target", TOTAL_BITS)
    return both(either(totals[0] >= target, totals[1] >= target), totals[0] != totals[1])


@dataclass(frozen=True, eq=False)
class Game:
    round: Round  # its hands have all 14 cards from the deal on
    undealt: CardSet  # the cards of those hands that nobody has seen yet
    decided: Seat  # on Grand Tichu; any number may be set
    gifts: Sequence[Gifts]
    has_exchanged: Formula
    totals: Sequence[Number]  # of TOTAL_BITS

    @classmethod
    def unknown(cls, name: str, switches: Switches) -> "Game":
        return cls(
            Round.unknown(name, switches),
            undealt=CardSet.unknown(f"{name} undealt"),
            decided=flags(f"{name} decided"),
            gifts=[[CardSet.unknown(f"{name} gift {seat} {n}") for n in range(3)] for seat in SEATS],
            has_exchanged=z3.Bool(f"{name} has exchanged"),
            totals=[z3.BitVec(f"{name} total {team}", TOTAL_BITS) for team in TEAMS],
        )

    @classmethod
    def known(cls, state: State) -> "Game":
        hands = tuple(seen | rest for seen, rest in zip(state.hands, state.undealt, strict=True))
        return cls(
            Round.known(replace(state, hands=hands)),
            undealt=CardSet.known(frozenset().union(*state.undealt)),
            decided=[call is not Call.UNDECIDED for call in state.calls],
            gifts=list(map(gifts_of, state.gifts)),
            has_exchanged=state.phase not in (Phase.GRAND, Phase.EXCHANGE),
            totals=state.scores,
        )

    @classmethod
    def dealt(
        cls, switches: Switches, hands: Sequence[CardSet], undealt: CardSet, totals: Sequence[Number]
    ) -> "Game":
        untouched = Round(
            switches,
            hands,
            tricks=[NOTHING] * 4,
            table=NO_PLAY,
            beneath=NOTHING,
            turn=seat_is(0),
            played_by=NOBODY,
            wish=NO_WISH,
            out=[NOBODY] * 3,
            tichu=NOBODY,
            grand=NOBODY,
        )
        at_once = switches["no_grand"]
        return cls(untouched, undealt.only_if(no(at_once)), [at_once] * 4, [NO_GIFTS] * 4, False, totals)

    def read(self, model: Any) -> State:
        state, undealt = self.round.read(model), self.undealt.read(model)
        phases = {Phase.GRAND: self.is_deciding, Phase.EXCHANGE: self.is_exchanging, Phase.OVER: self.is_over}
        return replace(
            state,
            hands=tuple(hand - undealt for hand in state.hands),
            undealt=tuple(hand & undealt for hand in state.hands),
            phase=next((phase for phase, is_on in phases.items() if value(model, is_on)), state.phase),
            scores=(value(model, self.totals[0]), value(model, self.totals[1])),
            calls=tuple(state.calls[s] if value(model, self.decided[s]) else Call.UNDECIDED for s in SEATS),
            gifts=tuple(tuple(card for gift in gifts for card in gift.read(model)) for gifts in self.gifts),
        )

    @cached_property
    def is_deciding(self) -> Formula:
        return no(every(self.decided))

    @cached_property
    def is_exchanging(self) -> Formula:
        return no(either(self.is_deciding, self.has_exchanged))

    @cached_property
    def is_over(self) -> Formula:
        return both(self.round.is_over, ends_game(self.totals, self.round.switches))

    @cached_property
    def has_given(self) -> Seat:
        return [some(gift.any for gift in gifts) for gifts in self.gifts]

    def is_opening(self) -> Formula:
        """The part of the invariant that covers the time before the first lead."""
        now = self.round
        return both(
            *(hand.count == FULL_HAND for hand in now.hands),
            no(either(*(place.any for place in now.places[4:]), *now.wish.values())),
            now.turn[0],
            *(implies(self.has_given[s], are_gifts_from(self.gifts[s], now.hands[s])) for s in SEATS),
            no(every(self.has_given)),
            *(implies(now.grand[seat], self.decided[seat]) for seat in SEATS),
            choice(self.is_deciding, no(either(*self.has_given, *now.tichu)), no(self.undealt.any)),
        )

    def fits_its_phase(self) -> Formula:
        """What the game's invariant adds to the round's."""
        in_play = both(
            no(either(self.is_deciding, self.undealt.any)),
            *(hand.count <= FULL_HAND for hand in self.round.hands),
            *(implies(self.has_given[s], are_gifts_from(self.gifts[s], CardSet.known(DECK))) for s in SEATS),
        )
        return choice(self.has_exchanged, in_play, self.is_opening())

    def is_sound(self) -> Formula:
        """The invariant."""
        return both(self.round.is_sound(), self.round.has_every_card_once(), self.fits_its_phase())
