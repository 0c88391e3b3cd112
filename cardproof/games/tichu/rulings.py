"""Tichu for `moves` and `judge`."""

from collections.abc import Collection
from typing import Any

from cardproof.games.climbing import is_pass, play_fields
from cardproof_spec.cards import Card
from cardproof_spec.errors import BadInput
from cardproof_spec.text import within
from cardproof_spec.tichu import Rules, write_state
from cardproof_spec.tichu.cards import FULL_HAND, SUITED
from cardproof_spec.tichu.notation import read_loose_cards, read_typed, read_wish, split_wish, table_of
from cardproof_spec.tichu.reading import combination_of, spell
from cardproof_spec.tichu.state import Move, Play, State
from cardproof_spec.tichu.suits import Typed, give_suits

__all__ = ["describe_play", "draw", "is_pass", "position_of"]


def position_of(rules: Rules, hand: str, table: str | None, wish: str | None, play: str | None) -> State:
    """Seat 0 is to act after seat 3. The others hold one spare card each, which affects no ruling."""
    with within("--hand"):
        typed_hand = list(read_loose_cards(hand))
        if not 1 <= len(typed_hand) <= FULL_HAND:
            raise BadInput(f"a hand has 1 to 14 cards, not {len(typed_hand)}")
    with within("--table"):
        typed_table = read_typed(table or "")
        if len(typed_table.cards) > FULL_HAND:
            raise BadInput(f"a play has at most 14 cards, not {len(typed_table.cards)}")
    with within("--wish"):
        wished = read_wish(wish) if wish and wish.strip() else None
    for card in _suited_cards_in(play or ""):
        if card.rank in typed_hand and card not in (*typed_hand, *typed_table.cards):
            typed_hand[typed_hand.index(card.rank)] = card
    with within("--hand and --table" if typed_table.cards else "--hand"):
        held, on_table = give_suits([typed_hand, typed_table.cards])
    with within("--table"):
        lying = table_of(on_table, typed_table, rules) if on_table else None
    spare = [frozenset([card]) for card in SUITED if card not in held + on_table]
    return State(
        rules, (frozenset(held), *spare[:3]), table=lying, played_by=3 if lying else None, wish=wished
    )


def _suited_cards_in(play: str) -> list[Card]:
    """A hand typed as bare ranks is taken to hold the very cards that the play names."""
    cards: tuple[Typed, ...]
    try:
        cards = read_typed(split_wish(play)[0]).cards
    except BadInput:
        return []  # a pass, or a mistake that is reported when the play is read
    return [card for card in cards if card in SUITED and isinstance(card, Card)]


def describe_play(state: State, move: Move) -> dict[str, Any] | None:
    if not isinstance(move, Play):
        return None
    play = combination_of(move, state.rules, state.table)
    return play_fields(play, spell(play), phoenix=play.phoenix)


def draw(state: State, marked: Collection[Card]) -> str:
    return write_state(state)
