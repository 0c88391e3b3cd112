"""What a position must satisfy for the rules to apply to it. It need not be reachable from a deal."""

from collections.abc import Iterator

from cardproof_spec.errors import BadInput
from cardproof_spec.tichu.cards import FULL_HAND, MAH_JONG
from cardproof_spec.tichu.scoring import is_double_win, is_game_over
from cardproof_spec.tichu.state import SEATS, Call, Phase, State
from cardproof_spec.tichu.trick import dragon_on_top


def check_state(state: State) -> None:
    for holds, demand in _demands(state):
        if not holds:
            raise BadInput(demand)


def _demands(state: State) -> Iterator[tuple[bool, str]]:
    for seat, (hand, gifts) in enumerate(zip(state.hands, state.gifts, strict=True)):
        yield len(hand) <= FULL_HAND, f"a hand has at most 14 cards, and seat {seat} has {len(hand)}"
        yield len(gifts) == len(set(gifts)) in (0, 3), f"seat {seat}'s gifts must be three different cards"
    empty = [seat for seat in SEATS if not state.hands[seat]]
    yield sorted(state.out) == empty, f"'out' must list the seats without cards, {empty}, first out first"
    deciding = state.phase is Phase.GRAND
    yield (Call.UNDECIDED in state.calls) == deciding, "calls are undecided in the grand phase, and only then"
    yield deciding or not any(state.undealt), "cards are undealt only in the grand phase"
    yield (state.table is None) == (state.played_by is None), "'played by' needs a play on the table"
    yield bool(state.table) or not state.beneath, "'beneath' needs a play on the table"
    if state.phase not in (Phase.PLAY, Phase.LAST_GIFT):
        idle = not (state.table or state.wish or state.turn)
        yield idle, f"the {state.phase} phase has no table, wish or turn"
    if state.phase in (Phase.GRAND, Phase.EXCHANGE):
        yield from _opening_demands(state)
    else:
        yield from _play_demands(state)


def _opening_demands(state: State) -> Iterator[tuple[bool, str]]:
    seen = 8 if state.phase is Phase.GRAND else FULL_HAND
    for seat, (hand, undealt) in enumerate(zip(state.hands, state.undealt, strict=True)):
        yield len(hand) == seen, f"seat {seat} needs {seen} cards in the {state.phase} phase"
        yield len(hand | undealt) == FULL_HAND, f"seat {seat} needs six undealt cards"
        yield hand.issuperset(state.gifts[seat]), f"seat {seat} holds its gifts until all have given"
    yield any(MAH_JONG in cards for cards in state.hands + state.undealt), "someone must hold the Mah Jong"
    yield not all(state.gifts), "once all have given, the phase is play"
    if state.phase is Phase.GRAND:
        yield not any(state.gifts) and Call.TICHU not in state.calls, "gifts and Tichu need 14 cards"


def _play_demands(state: State) -> Iterator[tuple[bool, str]]:
    given = [card for gifts in state.gifts for card in gifts]
    yield len(given) == len(set(given)) in (0, 12), "give all four seats' gifts, all different, or none"
    ended = len(state.out) == 3 or is_double_win(state)
    if state.phase is Phase.PLAY:
        yield len(state.out) < 3 and not ended, "play needs cards in a hand of each team"
        yield bool(state.hands[state.turn]) or state.turn == state.played_by, "the seat on turn has no cards"
    elif state.phase is Phase.LAST_GIFT:
        giving = dragon_on_top(state) and state.out[2:] == (state.turn,) == (state.played_by,)
        yield giving, "in the last-gift phase the third player out is on turn, and has played the Dragon"
    else:
        yield ended, f"the {state.phase} phase needs three players out, or a double win"
        over = state.phase is Phase.OVER
        fits = is_game_over(state.scores, state.rules) == over
        yield fits, f"these scores do not fit the {state.phase} phase"
