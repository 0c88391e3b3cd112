"""The play of a round, from the first lead to the score. Calls change only the score, so they are fixed."""

from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass, replace
from functools import cached_property
from itertools import combinations
from typing import Any

import z3

from cardproof_proofs.logic import (
    Number,
    at_most_one,
    both,
    choice,
    either,
    every,
    exactly_one,
    implies,
    no,
    number_if,
    same,
    some,
    value,
)
from cardproof_proofs.solver import Formula
from cardproof_proofs.tichu.model.available_plays import Options, Wish
from cardproof_proofs.tichu.model.cards import SCORE_BITS, CardSet, Switches, card_points, read_rules, setting
from cardproof_proofs.tichu.model.combinations import NO_PLAY, Play, is_table
from cardproof_spec.cards import RANKS
from cardproof_spec.tichu.cards import DECK, DRAGON, FULL_HAND, MAH_JONG
from cardproof_spec.tichu.state import SEATS, Call, Phase, State

Seat = Sequence[Formula]  # a flag for each seat, of which at most one is set
NOBODY: Seat = (False,) * 4


def flags(name: str) -> Seat:
    return [z3.Bool(f"{name} {seat}") for seat in SEATS]


def seat_is(known: int | None) -> Seat:
    return [seat == known for seat in SEATS]


def read_flag(model: Any, flagged: Iterable[tuple[int, Formula]]) -> int | None:
    return next((key for key, flag in flagged if value(model, flag)), None)


def overlap(one: Seat, other: Seat) -> Formula:
    return some(both(one[seat], other[seat]) for seat in SEATS)


def shifted(seat: Seat, steps: int) -> Seat:
    return [seat[(index - steps) % 4] for index in SEATS]


def pick(seat: Seat, piles: Sequence[CardSet]) -> CardSet:
    return CardSet(lambda card: overlap(seat, [pile[card] for pile in piles]))


@dataclass(frozen=True, eq=False)
class Round:
    switches: Switches
    hands: Sequence[CardSet]
    tricks: Sequence[CardSet]
    table: Play
    beneath: CardSet
    turn: Seat
    played_by: Seat
    wish: Wish
    out: Sequence[Seat]  # the first, second and third to go out
    tichu: Seat  # any number of these two may be set
    grand: Seat

    @classmethod
    def unknown(cls, name: str, switches: Switches) -> "Round":
        return cls(
            switches,
            hands=[CardSet.unknown(f"{name} hand {seat}") for seat in SEATS],
            tricks=[CardSet.unknown(f"{name} tricks {seat}") for seat in SEATS],
            table=Play.unknown(f"{name} table"),
            beneath=CardSet.unknown(f"{name} beneath"),
            turn=flags(f"{name} turn"),
            played_by=flags(f"{name} played by"),
            wish={rank: z3.Bool(f"{name} wish {rank}") for rank in RANKS},
            out=[flags(f"{name} out {place}") for place in range(3)],
            tichu=flags(f"{name} tichu"),
            grand=flags(f"{name} grand"),
        )

    @classmethod
    def known(cls, state: State) -> "Round":
        return cls(
            asdict(state.rules),
            hands=[CardSet.known(hand) for hand in state.hands],
            tricks=[CardSet.known(pile) for pile in state.tricks],
            table=Play.known(state.table),
            beneath=CardSet.known(state.beneath),
            turn=seat_is(state.turn),
            played_by=seat_is(state.played_by),
            wish={rank: rank == state.wish for rank in RANKS},
            out=[seat_is(seat) for seat in (*state.out, None, None, None)[:3]],
            tichu=[call is Call.TICHU for call in state.calls],
            grand=[call is Call.GRAND for call in state.calls],
        )

    def read(self, model: Any) -> State:
        """The spec's state, as it stands before any score is added."""

        def seat(flagged: Seat) -> int | None:
            return read_flag(model, enumerate(flagged))

        def call(seat: int) -> Call:
            stakes = ((Call.GRAND, self.grand), (Call.TICHU, self.tichu))
            return next((call for call, callers in stakes if value(model, callers[seat])), Call.NONE)

        over = value(model, self.is_over)
        playing = Phase.LAST_GIFT if value(model, self.has_ended) else Phase.PLAY
        return State(
            read_rules(model, self.switches),
            hands=tuple(hand.read(model) for hand in self.hands),
            phase=Phase.SCORED if over else playing,
            calls=tuple(map(call, SEATS)),
            turn=0 if over else seat(self.turn) or 0,
            table=self.table.read(model),
            played_by=seat(self.played_by),
            beneath=self.beneath.read(model),
            wish=None if over else read_flag(model, self.wish.items()),
            tricks=tuple(pile.read(model) for pile in self.tricks),
            out=tuple(found for found in map(seat, self.out) if found is not None),
        )

    def without_past(self) -> "Round":
        """The same state without tricks and calls, since no move depends on them."""
        nothing = NO_PLAY.cards
        return replace(self, tricks=[nothing] * 4, beneath=nothing, tichu=NOBODY, grand=NOBODY)

    @property
    def places(self) -> list[CardSet]:
        return [*self.hands, *self.tricks, self.table.cards, self.beneath]

    @cached_property
    def holds_cards(self) -> Seat:
        return [hand.any for hand in self.hands]

    @cached_property
    def is_double_win(self) -> Formula:
        return overlap(shifted(self.out[0], 2), self.out[1])

    @cached_property
    def has_ended(self) -> Formula:
        """No more cards are played, though the Dragon's trick may still be to give."""
        return either(self.is_double_win, *self.out[2])

    @cached_property
    def is_over(self) -> Formula:
        return both(self.has_ended, no(self.table.cards.any))

    @cached_property
    def is_won(self) -> Formula:
        """The turn has come back to the last who played."""
        return overlap(self.turn, self.played_by)

    @cached_property
    def options(self) -> Options:
        """The options of the seat on turn."""
        return Options(pick(self.turn, self.hands), self.table, self.switches)

    @cached_property
    def must_grant(self) -> Formula:
        return some(self.wish.values()) is not False and both(
            no(self.is_won), self.options.can_grant(self.wish)
        )

    def has_every_card_once(self) -> Formula:
        return every(exactly_one(place[card] for place in self.places) for card in DECK)

    def has_no_card_twice(self) -> Formula:
        return every(at_most_one(place[card] for place in self.places) for card in DECK)

    def is_orderly(self) -> Formula:
        """The part of the invariant that concerns seats."""
        lying, (first, second, third) = self.table.cards.any, self.out
        return both(
            exactly_one(self.turn),
            *map(at_most_one, (self.played_by, self.wish.values(), *self.out)),
            same(lying, some(self.played_by)),
            implies(self.beneath.any, lying),
            *(same(self.holds_cards[seat], no(some(place[seat] for place in self.out))) for seat in SEATS),
            *(no(overlap(one, other)) for one, other in combinations(self.out, 2)),
            implies(some(second), some(first)),
            implies(some(third), both(some(second), no(self.is_double_win))),
            either(self.is_over, self.is_won, overlap(self.turn, self.holds_cards)),
            implies(
                both(self.has_ended, lying),
                both(self.table.cards[DRAGON], self.is_won, overlap(self.turn, third)),
            ),
            no(overlap(self.tichu, self.grand)),
        )

    def is_sound(self) -> Formula:
        """The invariant, except for the location of the cards."""
        return both(self.is_orderly(), is_table(self.table, self.switches))

    def keeps_house_rules(self) -> Formula:
        """No call has been made that a house rule forbids."""
        called = [either(self.tichu[seat], self.grand[seat]) for seat in SEATS]
        return both(
            implies(self.switches["no_grand"], no(some(self.grand))),
            implies(self.switches["one_call_a_team"], no(overlap(called, shifted(called, 2)))),
        )

    def is_first_lead(self) -> Formula:
        return both(
            self.has_every_card_once(),
            *(hand.size.exactly(FULL_HAND) for hand in self.hands),
            *(no(place.any) for place in self.places[4:]),
            self.table.reads_as(NO_PLAY),
            *(same(self.turn[seat], self.hands[seat][MAH_JONG]) for seat in SEATS),
            no(either(*self.played_by, *self.wish.values(), *(flag for place in self.out for flag in place))),
            no(overlap(self.tichu, self.grand)),
        )

    def cards_won(self, team: int) -> CardSet:
        """The last player's tricks go to the first out, and their hand to the other team."""
        first_is_ours = some(self.out[0][team::2])
        won = NO_PLAY.cards
        for seat in SEATS:
            ours = seat % 2 == team
            won |= self.tricks[seat].only_if(choice(self.holds_cards[seat], first_is_ours, ours))
            won |= self.hands[seat].only_if(not ours)
        return won

    def score(self, team: int, bits: int = SCORE_BITS) -> Number:
        first = self.out[0]
        double = number_if(some(first[team::2]), setting(self.switches, "double_win", bits), 0, bits)
        score = number_if(self.is_double_win, double, card_points(self.cards_won(team), bits), bits)
        for seat in SEATS[team::2]:
            for callers, stake in ((self.tichu, 100), (self.grand, 200)):
                score += number_if(callers[seat], number_if(first[seat], stake, -stake, bits), 0, bits)
        return score
