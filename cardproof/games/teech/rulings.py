"""Teech for `moves`, `judge` and `ask`."""

from collections.abc import Collection

from cardproof.core.rulings import ListedPlay, is_pass, listed
from cardproof.core.scores import Score, ScoreItem
from cardproof_spec.cards import Card
from cardproof_spec.climbing import Deal
from cardproof_spec.errors import BadInput, IllegalMove
from cardproof_spec.teech import Rule, Rules, write_state
from cardproof_spec.teech.cards import DECK, FULL_HAND, Pile, without
from cardproof_spec.teech.combinations import Combination
from cardproof_spec.teech.consistency import check_within_deck
from cardproof_spec.teech.notation import read_pile, read_table
from cardproof_spec.teech.reading import combination_of, spell
from cardproof_spec.teech.state import SEATS, Move, Play, State
from cardproof_spec.text import within, words

__all__ = ["KEY", "describe_play", "draw", "is_pass", "is_public", "position_of", "reworded", "score"]

KEY = "Seat 0 plays against seat 1, and its score comes first. `T` is the Ten and `X` a Joker."


def read_hand(text: str, flag: str) -> Pile:
    with within(flag):
        check_within_deck(hand := read_pile(text))
        if not 1 <= len(hand) <= FULL_HAND:
            raise BadInput(f"a hand has 1 to {FULL_HAND} cards, not {len(hand)}")
    return hand


def read_table_flag(text: str | None, rules: Rules) -> Combination | None:
    with within("--table"):
        table = read_table(text, rules) if text and words(text) else None
        if table and len(table.cards) > FULL_HAND:
            raise BadInput(f"a play has at most {FULL_HAND} cards, not {len(table.cards)}")
    return table


def facing(rules: Rules, hand: Pile, table: Combination | None = None) -> State:
    """Seat 0 is to act. Seat 1 holds one spare card, which affects no ruling."""
    return State(rules, (hand, without(DECK, hand + (table.cards if table else ()))[:1]), table=table)


def position_of(rules: Rules, hand: str, table: str | None, wish: str | None, play: str | None) -> State:
    if wish and wish.strip():
        raise BadInput("Teech has no wishes, so leave out --wish")
    held, lying = read_hand(hand, "--hand"), read_table_flag(table, rules)
    with within("--hand and --table"):
        check_within_deck(held + (lying.cards if lying else ()))
    return facing(rules, held, lying)


def reworded(state: State, move: Move, refusal: IllegalMove) -> IllegalMove:
    return refusal


def describe_play(state: State, move: Move) -> ListedPlay | None:
    if not isinstance(move, Play):
        return None
    play = combination_of(move, state.rules)
    return listed(play, spell(play))


def score(before: State, after: State) -> Score:
    won = [seat for seat in SEATS if before.hands[seat] and not after.hands[seat]]
    gain = sum(after.scores) - sum(before.scores)
    items = [ScoreItem(seat, gain, f"seat {seat} wins the hand", Rule.HAND_END) for seat in won]
    return Score([[seat] for seat in SEATS], before.scores, items, after.scores, settled=bool(won))


def is_public(move: Move) -> bool:
    return not isinstance(move, Deal)


def draw(state: State, marked: Collection[Card]) -> str:
    return write_state(state)
