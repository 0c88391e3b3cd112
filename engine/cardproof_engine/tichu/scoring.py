"""Closing a round."""

from cardproof_engine.compiling import kernel
from cardproof_engine.tichu.cards import points
from cardproof_engine.tichu.state import OVER_PHASE, SCORED_PHASE, State


@kernel
def score_round(state: State) -> None:
    first = state.out[0]
    if state.out_count == 2:
        state.scores[first & 1] += 200
    else:
        second, third = state.out[1], state.out[2]
        last = 6 - first - second - third
        state.scores[first & 1] += points(state.tricks[first] | state.tricks[last])
        state.scores[second & 1] += points(state.tricks[second])
        state.scores[third & 1] += points(state.tricks[third])
        state.scores[~last & 1] += points(state.hands[last])
    for seat in range(4):
        state.scores[seat & 1] += state.calls[seat] * (100 if seat == first else -100)
    decided = state.scores[0] != state.scores[1] and max(state.scores[0], state.scores[1]) >= 1000
    state.phase = OVER_PHASE if decided else SCORED_PHASE
    state.turn = state.wish = 0
