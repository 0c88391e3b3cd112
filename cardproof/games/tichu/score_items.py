"""A round's score, item by item."""

from collections.abc import Iterator

from cardproof.core.scores import Score, ScoreItem, seats_named
from cardproof_spec.cards import Cards, names
from cardproof_spec.tichu import Rule
from cardproof_spec.tichu.cards import points
from cardproof_spec.tichu.scoring import STAKES, call_score, is_double_win, keeper_of_tricks
from cardproof_spec.tichu.state import SEATS, Call, Phase, State, team

_SIDES = ((0, 2), (1, 3))
_ENDED = (Phase.SCORED, Phase.OVER)


def score(before: State, after: State) -> Score:
    is_settled = after.phase in _ENDED and before.phase not in _ENDED
    if is_settled:
        items = [*_cards(after), *_calls(after)]
    elif after.phase in _ENDED:
        items = []
    else:
        items = [*_tricks_so_far(after), *_calls(after)]
    return Score(_SIDES, before.scores, items, after.scores, is_settled)


def _counted(state: State, side: int, what: str, cards: Cards, rule: Rule) -> Iterator[ScoreItem]:
    if counting := sorted(card for card in cards if points([card], state.rules)):
        yield ScoreItem(side, points(cards, state.rules), f"{what}: {names(counting)}", rule)


def _tricks_so_far(state: State) -> Iterator[ScoreItem]:
    for seat in SEATS:
        yield from _counted(state, team(seat), f"seat {seat}'s tricks", state.tricks[seat], Rule.SCORE_CARDS)


def _cards(state: State) -> Iterator[ScoreItem]:
    if is_double_win(state):
        text = f"double win of {seats_named(state.out)}"
        yield ScoreItem(team(state.out[0]), state.rules.double_win, text, Rule.DOUBLE_WIN)
        return
    for seat in state.out:
        yield from _counted(state, team(seat), f"seat {seat}'s tricks", state.tricks[seat], Rule.SCORE_CARDS)
    [last] = set(SEATS).difference(state.out)
    keeper = keeper_of_tricks(state, last)
    handed_over = f"seat {last}'s tricks, to seat {keeper}"
    yield from _counted(state, team(keeper), handed_over, state.tricks[last], Rule.SCORE_LAST)
    yield from _counted(
        state, 1 - team(last), f"left in seat {last}'s hand", state.hands[last], Rule.SCORE_LAST
    )


def _calls(state: State) -> Iterator[ScoreItem]:
    """Calls are decided as soon as a seat is out."""
    for seat, call in enumerate(state.calls):
        if call in STAKES and state.out:
            stake, name = call_score(state, seat), "Grand Tichu" if call is Call.GRAND else "Tichu"
            text = f"seat {seat}'s {name}, {'made' if stake > 0 else 'lost'}"
            yield ScoreItem(team(seat), stake, text, Rule.SCORE_CALLS)
