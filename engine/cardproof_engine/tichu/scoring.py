"""Scoring a finished round."""

from cardproof_engine.jit import kernel
from cardproof_engine.tichu.cards import points
from cardproof_engine.tichu.rules import double_win_of, target_of
from cardproof_engine.tichu.state import OVER_PHASE, SCORED_PHASE, State


@kernel
def score_round(state: State) -> None:
    first = state.out[0]
    if state.out_count == 2:
        state.scores[first & 1] += double_win_of(state.switches)
    else:
        second, third = state.out[1], state.out[2]
        last = 6 - first - second - third
        state.scores[first & 1] += points(state.tricks[first] | state.tricks[last])
        state.scores[second & 1] += points(state.tricks[second])
        state.scores[third & 1] += points(state.tricks[third])
        state.scores[~last & 1] += points(state.hands[last])
    for seat in range(4):
        state.scores[seat & 1] += state.calls[seat] * (100 if seat == first else -100)
    reached = max(state.scores[0], state.scores[1]) >= target_of(state.switches)
    state.phase = OVER_PHASE if reached and state.scores[0] != state.scores[1] else SCORED_PHASE
    state.turn = state.wish = 0
