"""A rule-based policy for playouts. It looks only at its own hand and at what is public.

It makes the move that leaves the hand easiest to get rid of. It never calls unless forced, never wishes, and
bombs only on turn. The weights were tuned by self-play; a low single card costs about 30.
"""

from cardproof_engine.bits import popcount, trailing_zeros
from cardproof_engine.jit import Words, kernel
from cardproof_engine.tichu.bots.suit_symmetry import merge_suits
from cardproof_engine.tichu.cards import (
    DECK,
    DOG,
    DRAGON,
    MAH_JONG,
    PHOENIX,
    SUITED,
    higher_suits,
    low_rank,
    of_rank,
    points,
    rank_span,
    ranks_held,
    ranks_held_thrice,
    ranks_held_twice,
)
from cardproof_engine.tichu.combinations import four_bombs
from cardproof_engine.tichu.game import list_turn
from cardproof_engine.tichu.moves import DECLINE, EXCHANGE, GIVE, GRAND, PASS, TAKE, rank_of
from cardproof_engine.tichu.opening import judge_grand
from cardproof_engine.tichu.policies import best_card
from cardproof_engine.tichu.rules import LEGAL
from cardproof_engine.tichu.state import EXCHANGE_PHASE, GRAND_PHASE, NO_CALL, State

_SHARES_ABOVE = 74  # the burden above which a seat gives its best card to its partner
_DECISIVE = 1000


@kernel
def _burden_of_groups(cards: int) -> int:
    """As singles, pairs, triples and bombs, with a discount for full houses and stairs."""
    held, twice, thrice = ranks_held(cards), ranks_held_twice(cards), ranks_held_thrice(cards)
    fours = four_bombs(cards)
    pairs, triples = twice & ~thrice, thrice & ~fours
    total = (
        30 * popcount(held & ~twice) + 23 * popcount(pairs) + 18 * popcount(triples) - 50 * popcount(fours)
    )
    total -= 15 * min(popcount(pairs), popcount(triples)) + 7 * popcount(pairs & pairs >> 4)
    ranks = held & ~fours
    while ranks:
        total -= 2 * (low_rank(ranks) - 2)
        ranks &= ranks - 1
    return total - 9 * popcount(cards & of_rank(14)) - 3 * popcount(cards & of_rank(13))


@kernel
def burden(hand: int) -> int:
    """How hard the hand is to get rid of, with the best choice of at most one straight."""
    least, ranks = _burden_of_groups(hand), ranks_held(hand)
    feet, firsts = ranks & ranks >> 4 & ranks >> 8 & ranks >> 12 & ranks >> 16, hand & (SUITED | MAH_JONG)
    firsts &= ~higher_suits(firsts)
    while feet:
        foot, length = low_rank(feet), 5
        while ranks >> 4 * (foot + length - 2) & 1:
            least = min(least, 10 + _burden_of_groups(hand & ~(firsts & rank_span(foot, length))))
            length += 1
        feet &= feet - 1
    return least + 25 * popcount(hand & DOG) - 35 * popcount(hand & PHOENIX) - 24 * popcount(hand & DRAGON)


@kernel
def turn_cost(state: State, seat: int, move: int) -> int:
    """Of a play or a pass; the lower, the better."""
    hand, is_open = state.hands[seat], state.out_count == 0
    helps = is_open and state.calls[seat ^ 2] != NO_CALL and state.calls[seat] == NO_CALL
    if move == PASS and state.owner == seat ^ 2:
        return burden(hand) - 10 - 60 * helps
    if move == PASS:
        calls = 15 * (state.calls[state.owner] != NO_CALL) + 10 * (state.calls[seat] != NO_CALL)
        is_nearly_out = 0 < popcount(state.hands[state.owner]) <= 5
        return burden(hand) + 29 + 25 * is_nearly_out + 2 * points(state.trick) // 5 + calls * is_open
    rest, size, rank = hand & ~move, popcount(move & DECK), rank_of(move)
    if not rest:
        return _DECISIVE if helps else -_DECISIVE
    cost = burden(rest)
    if not helps and popcount(ranks_held(rest) | rest & (DOG | PHOENIX | DRAGON)) == 1:
        cost -= 5 * rank  # a high play keeps the lead for the last one
    if not state.table:
        cost += rank - 3 * size - 40 * (helps and move & DOG != 0)
        if size == 1 and (popcount(state.hands[seat ^ 1]) == 1 or popcount(state.hands[seat ^ 3]) == 1):
            cost += 3 * (14 - rank)
    return cost


@kernel
def spare_card(hand: int) -> int:
    """The one to give to an opponent."""
    best, least, cards = 0, _DECISIVE, hand & (SUITED | DOG)
    while cards:
        card = cards & -cards
        cost = burden(hand ^ card) + 2 * low_rank(card)
        if cost < least:
            best, least = card, cost
        cards ^= card
    return best


@kernel
def exchange_of(next_seat: int, partner: int, seat_before: int) -> int:
    return (
        EXCHANGE
        | trailing_zeros(next_seat)
        | trailing_zeros(partner) << 8
        | trailing_zeros(seat_before) << 16
    )


@kernel
def heuristic_move(state: State, seat: int, out: Words) -> int:
    """For the seat to act."""
    hand = state.hands[seat]
    if state.phase == GRAND_PHASE:
        return DECLINE if judge_grand(state, seat, DECLINE) == LEGAL else GRAND
    if state.phase == EXCHANGE_PHASE:
        first = spare_card(hand)
        second = spare_card(hand ^ first)
        hand ^= first | second
        shares = state.calls[seat] == NO_CALL and (state.calls[seat ^ 2] or burden(hand) > _SHARES_ABOVE)
        return exchange_of(first, best_card(hand) if shares else spare_card(hand), second)
    if seat == state.owner:
        slower = seat ^ (1 if popcount(state.hands[seat ^ 1]) > popcount(state.hands[seat ^ 3]) else 3)
        return GIVE | slower if state.table & DRAGON else TAKE
    count = merge_suits(out, list_turn(state, out), hand)
    best, least = out[0], 2 * _DECISIVE
    for index in range(count if count > 1 else 0):
        cost = turn_cost(state, seat, out[index])
        if cost < least:
            best, least = out[index], cost
    return int(best)
