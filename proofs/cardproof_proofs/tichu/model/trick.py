"""Playing, passing and taking: when a move is legal, and what it leads to."""

from dataclasses import dataclass, field, replace
from typing import Any

import z3

from cardproof_proofs.logic import at_most_one, both, choice, either, exactly_one, implies, no, some
from cardproof_proofs.solver import Formula
from cardproof_proofs.tichu.model.available_plays import Wish, grants
from cardproof_proofs.tichu.model.combinations import NO_PLAY, Play, is_play, may_follow
from cardproof_proofs.tichu.model.round import NOBODY, Round, Seat, flags, overlap, pick, read_flag, shifted
from cardproof_spec.cards import RANKS
from cardproof_spec.tichu import state as spec
from cardproof_spec.tichu.cards import DOG, DRAGON, MAH_JONG
from cardproof_spec.tichu.state import SEATS

NO_WISH: Wish = dict.fromkeys(RANKS, False)


@dataclass(frozen=True, eq=False)
class Move:
    """It is a play if it has cards, a take if the trick goes to someone, and else a pass."""

    seat: Seat
    play: Play = NO_PLAY
    wish: Wish = field(default_factory=lambda: NO_WISH)
    trick_to: Seat = NOBODY

    @classmethod
    def unknown(cls, name: str) -> "Move":
        wish = {rank: z3.Bool(f"{name} wish {rank}") for rank in RANKS}
        return cls(flags(f"{name} seat"), Play.unknown(name), wish, flags(f"{name} trick to"))

    def read(self, model: Any) -> spec.Move:
        seat, taker = read_flag(model, enumerate(self.seat)) or 0, read_flag(model, enumerate(self.trick_to))
        if play := self.play.read(model):
            return spec.Play(seat, play.cards, play.kind, play.phoenix, read_flag(model, self.wish.items()))
        return spec.Pass(seat) if taker is None else spec.Take(seat, None if taker == seat else taker)

    @property
    def is_play(self) -> Formula:
        return self.play.cards.any

    @property
    def is_take(self) -> Formula:
        return some(self.trick_to)

    @property
    def is_pass(self) -> Formula:
        return no(either(self.is_play, self.is_take))


def is_legal(state: Round, move: Move) -> Formula:
    is_one_move = both(
        exactly_one(move.seat),
        at_most_one([move.is_play, *move.trick_to]),
        at_most_one(move.wish.values()),
        implies(some(move.wish.values()), move.is_play),
    )
    on_turn = overlap(move.seat, state.turn)
    may_play = move.is_play is not False and _may_play(state, move, both(on_turn, no(state.is_won)))
    may_pass = both(on_turn, state.table.cards.any, no(state.is_won), no(state.must_grant))
    to_opponent = either(*(overlap(shifted(move.seat, steps), move.trick_to) for steps in (1, 3)))
    may_receive = either(no(state.switches["dragon_to_active"]), overlap(move.trick_to, state.holds_cards))
    may_take = both(
        on_turn,
        state.is_won,
        choice(state.table.cards[DRAGON], both(to_opponent, may_receive), overlap(move.seat, move.trick_to)),
    )
    return both(
        is_one_move,
        no(state.is_over),
        choice(move.is_play, may_play, choice(move.is_take, may_take, may_pass)),
    )


def _may_play(state: Round, move: Move, has_turn: Formula) -> Formula:
    play, switches, lying = move.play, state.switches, state.table.cards.any
    bombs_are_free = choice(lying, no(switches["wish_binds_bombs"]), switches["wish_frees_bomb_lead"])
    brings_wish = choice(switches["wish_on_single_only"], play.cards.is_only(MAH_JONG), play.cards[MAH_JONG])
    return both(
        no(state.has_ended),
        play.cards.within(pick(move.seat, state.hands)),
        is_play(play, switches),
        may_follow(play, state.table),
        either(has_turn, both(play.is_bomb, either(lying, switches["bomb_on_empty_table"]))),
        implies(
            both(has_turn, state.must_grant),
            either(grants(play.cards, state.wish), both(play.is_bomb, bombs_are_free)),
        ),
        implies(some(move.wish.values()), brings_wish),
    )


def _seat_if(condition: Formula, then: Seat, otherwise: Seat) -> Seat:
    return [choice(condition, then[seat], otherwise[seat]) for seat in SEATS]


def _first_from(start: Seat, stops: Seat) -> Seat:
    """The first seat from `start` on at which the turn stops."""
    found = shifted(start, 3)
    for steps in (2, 1, 0):
        found = _seat_if(overlap(shifted(start, steps), stops), shifted(start, steps), found)
    return found


def after(state: Round, move: Move) -> Round:
    """The state after a legal move."""
    laid = _lay(state, move)
    cards = move.play.cards
    last_gift = both(some(laid.out[2]), cards[DRAGON], no(state.switches["last_dragon_kept"]))
    swept_by_play = either(cards[DOG], both(move.is_play, laid.has_ended, no(last_gift)))
    swept = either(swept_by_play, move.is_take)
    taker = _seat_if(swept_by_play, move.seat, move.trick_to)
    played_by = _seat_if(swept, NOBODY, laid.played_by)

    start = _seat_if(cards[DOG], shifted(move.seat, 2), shifted(move.seat, 1))
    start = _seat_if(either(move.is_take, last_gift), move.seat, start)
    trick = laid.beneath | laid.table.cards
    return replace(
        laid,
        tricks=[state.tricks[seat] | trick.only_if(taker[seat]) for seat in SEATS],
        table=laid.table.replaced_if(swept, NO_PLAY),
        beneath=laid.beneath.only_if(no(swept)),
        played_by=played_by,
        turn=_first_from(start, [either(laid.holds_cards[seat], played_by[seat]) for seat in SEATS]),
    )


def _lay(state: Round, move: Move) -> Round:
    """The move's cards, if it has any, go from the hand to the table."""
    cards = move.play.cards
    hands = [state.hands[seat] - cards.only_if(move.seat[seat]) for seat in SEATS]
    goes_out = [both(state.holds_cards[seat], no(hands[seat].any)) for seat in SEATS]
    filled = [True, *map(some, state.out)]
    wish_stands = no(either(grants(cards, state.wish), *move.wish.values()))
    return replace(
        state,
        hands=hands,
        table=state.table.replaced_if(move.is_play, move.play),
        beneath=state.beneath | state.table.cards.only_if(move.is_play),
        played_by=_seat_if(move.is_play, move.seat, state.played_by),
        wish={rank: choice(wish_stands, state.wish[rank], move.wish[rank]) for rank in RANKS},
        out=[_seat_if(both(filled[n], no(filled[n + 1])), goes_out, state.out[n]) for n in range(3)],
    )
