"""Bounds on the final lead of seats 0 and 2, whatever is played.

The lead is the calls' points, which depend only on who is out first, plus a double win or the card points.
"""

from cardproof_engine.jit import inline_kernel, kernel
from cardproof_engine.tichu.cards import PHOENIX, points
from cardproof_engine.tichu.rules import double_win_of
from cardproof_engine.tichu.solver.choices import cards_held
from cardproof_engine.tichu.state import SCORED_PHASE, State

BEYOND_CARDS = 200  # more than the cards can ever bring, which is 150


@inline_kernel
def widest_lead(state: State) -> int:
    """The largest possible lead, not counting calls."""
    return max(double_win_of(state.switches), BEYOND_CARDS)


@inline_kernel
def sign(seat: int) -> int:
    return 1 - 2 * (seat & 1)


@inline_kernel
def call_lead(state: State, first: int) -> int:
    all_lost = state.calls[1] + state.calls[3] - state.calls[0] - state.calls[2]
    return 100 * (all_lost + 2 * sign(first) * state.calls[first])


@inline_kernel
def may_change_teams(state: State, seat: int) -> bool:
    """The last player's tricks go to the first one out."""
    return state.hands[seat] != 0 and (state.out_count == 0 or (seat ^ state.out[0]) & 1 != 0)


@inline_kernel
def card_range(state: State) -> tuple[int, int]:
    """The least and the most that the cards can bring. Only one seat can be last."""
    taken = loss = gain = 0
    for seat in range(4):
        pile = sign(seat) * points(state.tricks[seat])
        taken += pile
        if may_change_teams(state, seat):
            loss, gain = max(loss, 2 * pile), max(gain, -2 * pile)
    held = cards_held(state)
    to_take = abs(points(state.trick)) + points(held & ~PHOENIX) - points(held & PHOENIX)
    return taken - loss - to_take, taken + gain + to_take


@inline_kernel
def lead_range(state: State, least: int, most: int) -> tuple[int, int]:
    """Once a seat is out, given the range of the cards."""
    first = state.out[0]
    double_win = sign(first) * double_win_of(state.switches)
    if state.out_count == 2 and state.phase >= SCORED_PHASE:
        least = most = double_win
    elif state.out_count == 1:
        least, most = min(least, double_win), max(most, double_win)
    calls = call_lead(state, first)
    return calls + least, calls + most


@kernel
def first_bounds(state: State) -> tuple[int, int]:
    if state.phase >= SCORED_PHASE:
        return state.scores[0] - state.scores[1], state.scores[0] - state.scores[1]
    if state.out_count:
        least, most = card_range(state)
        return lead_range(state, least, most)
    low = high = call_lead(state, 0)
    for first in range(1, 4):
        low, high = min(low, call_lead(state, first)), max(high, call_lead(state, first))
    return low - widest_lead(state), high + widest_lead(state)


@kernel
def cards_matter(state: State, goal: int) -> bool:
    """Can the cards' points decide whether the lead reaches the goal?"""
    least, most = card_range(state)
    for first in range(4):
        if (state.out_count == 0 or first == state.out[0]) and least < goal - call_lead(state, first) <= most:
            return True
    return False


@inline_kernel
def less_banked(state: State, lead: int, banked: int) -> int:
    """A bound made independent of the lead already banked. Twice a double win stays clear of it."""
    if not state.out_count:
        return lead
    lead -= call_lead(state, state.out[0])
    return lead - banked if abs(lead) < widest_lead(state) else 2 * lead


@inline_kernel
def with_banked(state: State, stored: int, banked: int) -> int:
    if not state.out_count:
        return stored
    widest = widest_lead(state)
    return call_lead(state, state.out[0]) + max(-widest, min(stored + banked, widest))
