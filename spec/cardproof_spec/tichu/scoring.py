"""The end of a round, and of the game."""

from dataclasses import replace

from cardproof_spec.tichu.cards import points
from cardproof_spec.tichu.state import SEATS, Call, Phase, State, partner, team

STAKES = {Call.TICHU: 100, Call.GRAND: 200}
DOUBLE_WIN = 200
TARGET = 1000


def is_double_win(state: State) -> bool:
    return len(state.out) == 2 and state.out[1] == partner(state.out[0])


def card_scores(state: State) -> list[int]:
    scores = [0, 0]
    first = state.out[0]
    if is_double_win(state):
        scores[team(first)] = DOUBLE_WIN
        return scores
    for seat in SEATS:
        scores[team(seat if seat in state.out else first)] += points(state.tricks[seat])
        scores[1 - team(seat)] += points(state.hands[seat])
    return scores


def call_scores(state: State) -> list[int]:
    scores = [0, 0]
    for seat in SEATS:
        stake = STAKES.get(state.calls[seat], 0)
        scores[team(seat)] += stake if seat == state.out[0] else -stake
    return scores


def is_game_over(scores: tuple[int, int]) -> bool:
    return max(scores) >= TARGET and scores[0] != scores[1]


def score_round(state: State) -> State:
    cards, calls = card_scores(state), call_scores(state)
    scores = (state.scores[0] + cards[0] + calls[0], state.scores[1] + cards[1] + calls[1])
    phase = Phase.OVER if is_game_over(scores) else Phase.SCORED
    return replace(state, scores=scores, phase=phase, turn=0, wish=None)
