"""The end of a round, and of the game."""

from dataclasses import replace

from cardproof_spec.hooks import hook
from cardproof_spec.tichu.cards import points
from cardproof_spec.tichu.rules import Rules
from cardproof_spec.tichu.state import SEATS, TEAMS, Call, Phase, State, partner, team

STAKES = {Call.TICHU: 100, Call.GRAND: 200}  # [score.calls]


def is_double_win(state: State) -> bool:
    """The first two players out are partners [round.double-win]."""
    return len(state.out) == 2 and state.out[1] == partner(state.out[0])


def keeper_of_tricks(state: State, seat: int) -> int:
    """Players who went out keep their tricks. The last player's go to the first one out [score.last]."""
    return seat if seat in state.out else state.out[0]


def card_score(state: State, side: int) -> int:
    """A team scores the tricks that it keeps [score.cards], and what an opponent still holds [score.last].

    After a double win no card counts: the winners score 200, the others nothing [round.double-win].
    """
    if is_double_win(state):
        return state.rules.double_win if team(state.out[0]) == side else 0
    tricks = [state.tricks[seat] for seat in SEATS if team(keeper_of_tricks(state, seat)) == side]
    opponents_hands = [state.hands[seat] for seat in SEATS if team(seat) != side]
    return sum(points(cards, state.rules) for cards in tricks + opponents_hands)


def card_scores(state: State) -> list[int]:
    """What the cards bring each team. But for a double win, that is 100 between them [score.cards]."""
    return [card_score(state, side) for side in TEAMS]


@hook
def stake(call: Call, rules: Rules) -> int:
    """A Tichu is played for 100 points, and a Grand Tichu for 200 [score.calls]."""
    return STAKES.get(call, 0)


def call_score(state: State, seat: int) -> int:
    """A call wins its stake if the caller went out first, and else loses it [score.calls]."""
    at_stake = stake(state.calls[seat], state.rules)
    return at_stake if seat == state.out[0] else -at_stake


def call_scores(state: State) -> list[int]:
    """Each call counts for its team on its own, even if both partners called [score.calls]."""
    return [sum(call_score(state, seat) for seat in SEATS if team(seat) == side) for side in TEAMS]


def is_game_over(scores: tuple[int, int], rules: Rules) -> bool:
    """The game ends once a team has reached the target, 1000, unless the teams are level [game.end]."""
    return max(scores) >= rules.target and scores[0] != scores[1]


def score_round(state: State) -> State:
    """Each team adds its cards and its calls to its score, which may end the game [game.end]."""
    cards, calls = card_scores(state), call_scores(state)
    first, second = (state.scores[side] + cards[side] + calls[side] for side in TEAMS)
    phase = Phase.OVER if is_game_over((first, second), state.rules) else Phase.SCORED
    return replace(state, scores=(first, second), phase=phase, turn=0, wish=None)
