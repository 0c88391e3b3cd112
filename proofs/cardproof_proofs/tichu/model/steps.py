"""Every step of a game: the deal, the calls, the exchange, and a trick's moves with the score they bring."""

from collections.abc import Sequence
from dataclasses import replace
from functools import reduce
from operator import or_
from typing import NamedTuple

from cardproof_proofs.logic import Number, both, choice, either, every, implies, no, number_if, some
from cardproof_proofs.solver import Formula
from cardproof_proofs.tichu.model import trick
from cardproof_proofs.tichu.model.cards import CardSet, Switches
from cardproof_proofs.tichu.model.game import TOTAL_BITS, Game, Gifts, are_gifts_from
from cardproof_proofs.tichu.model.round import Round, Seat, overlap, pick, shifted
from cardproof_spec.tichu.cards import FULL_HAND, MAH_JONG
from cardproof_spec.tichu.state import SEATS, TEAMS


class Outcome(NamedTuple):
    is_legal: Formula
    later: Game  # the next state, if the move is legal


def _with(seats: Seat, seat: Seat, condition: Formula = True) -> Seat:
    return [either(seats[each], both(condition, seat[each])) for each in SEATS]


def share(order: Sequence[CardSet], seat: int) -> Sequence[CardSet]:
    return order[seat * FULL_HAND : (seat + 1) * FULL_HAND]


def deal(switches: Switches, order: Sequence[CardSet], totals: Sequence[Number]) -> Game:
    """`order` has a card for each of the 56 places. A seat sees the first eight of its 14."""
    shares = [share(order, seat) for seat in SEATS]
    undealt = reduce(or_, (card for cards in shares for card in cards[8:]))
    return Game.dealt(switches, [reduce(or_, cards) for cards in shares], undealt, totals)


def _team_is_spent(now: Round, seat: Seat) -> Formula:
    partner = shifted(seat, 2)
    has_called = either(overlap(partner, now.tichu), overlap(partner, now.grand))
    return both(now.switches["one_call_a_team"], has_called)


def decide_grand(game: Game, seat: Seat, calls: Formula) -> Outcome:
    now, partner = game.round, shifted(seat, 2)
    is_next = some(both(seat[each], *game.decided[:each]) for each in SEATS)
    partner_declined = both(overlap(partner, game.decided), no(overlap(partner, now.grand)))
    is_legal = both(
        no(overlap(seat, game.decided)),
        implies(now.switches["chaos"], both(is_next, implies(partner_declined, calls))),
        implies(calls, no(either(now.switches["no_grand"], _team_is_spent(now, seat)))),
    )
    decided = _with(game.decided, seat)
    called = replace(now, grand=_with(now.grand, seat, calls))
    undealt = game.undealt.only_if(no(every(decided)))
    return Outcome(is_legal, replace(game, round=called, decided=decided, undealt=undealt))


def call_tichu(game: Game, seat: Seat) -> Outcome:
    now = game.round
    is_legal = both(
        no(either(game.is_deciding, now.has_ended, overlap(seat, now.tichu), overlap(seat, now.grand))),
        overlap(seat, [hand.count >= FULL_HAND for hand in now.hands]),
        no(
            either(_team_is_spent(now, seat), both(now.switches["no_call_after_first_out"], some(now.out[0])))
        ),
    )
    return Outcome(is_legal, replace(game, round=replace(now, tichu=_with(now.tichu, seat))))


def received(gifts: Sequence[Gifts], seat: int) -> list[CardSet]:
    return [gifts[(seat - steps) % 4][steps - 1] for steps in (1, 2, 3)]


def exchange(game: Game, seat: Seat, cards: Gifts) -> Outcome:
    now = game.round
    is_legal = both(
        game.is_exchanging, no(overlap(seat, game.has_given)), are_gifts_from(cards, pick(seat, now.hands))
    )
    gifts = [
        [gift.replaced_if(seat[each], card) for gift, card in zip(game.gifts[each], cards, strict=True)]
        for each in SEATS
    ]
    is_last = every(_with(game.has_given, seat))
    hands = [
        hand.replaced_if(is_last, reduce(or_, received(gifts, each), hand - reduce(or_, gifts[each])))
        for each, hand in enumerate(now.hands)
    ]
    turn = [choice(is_last, hands[each][MAH_JONG], now.turn[each]) for each in SEATS]
    swapped = replace(now, hands=hands, turn=turn)
    return Outcome(is_legal, replace(game, round=swapped, gifts=gifts, has_exchanged=is_last))


def totals_after(ended: Round, totals: Sequence[Number]) -> list[Number]:
    return [totals[team] + ended.score(team, TOTAL_BITS) for team in TEAMS]


def play_on(game: Game, move: trick.Move) -> Outcome:
    """A play, a pass or a take."""
    later = trick.after(game.round, move)
    totals = [
        number_if(later.is_over, new, old, TOTAL_BITS)
        for new, old in zip(totals_after(later, game.totals), game.totals, strict=True)
    ]
    is_legal = both(game.has_exchanged, trick.is_legal(game.round, move))
    return Outcome(is_legal, replace(game, round=later, totals=totals))
