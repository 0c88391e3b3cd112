"""Tichu for `moves` and `judge`."""

from collections.abc import Collection
from contextlib import suppress
from dataclasses import replace

from cardproof.core.rulings import ListedPlay, is_pass, listed
from cardproof.games.tichu.score_items import score
from cardproof_spec.cards import Card, put
from cardproof_spec.errors import BadInput, IllegalMove
from cardproof_spec.spellings import Typed
from cardproof_spec.text import within
from cardproof_spec.tichu import Rule, Rules, write_state
from cardproof_spec.tichu.cards import DOG, FULL_HAND, SUITED
from cardproof_spec.tichu.combinations import Kind
from cardproof_spec.tichu.notation import read_loose_cards, read_typed, read_wish, split_wish, table_of
from cardproof_spec.tichu.reading import combination_of, spell
from cardproof_spec.tichu.state import Deal, Exchange, Move, Play, State, Tichu
from cardproof_spec.tichu.suits import give_suits

__all__ = ["KEY", "describe_play", "draw", "is_pass", "is_public", "position_of", "reworded", "score"]

KEY = (
    "Seats 0 and 2 play against 1 and 3, and their score comes first. Suits: `j` jade ♣, `s` sword ♠, "
    "`p` pagoda ♦, `t` star ★. `T` is the Ten, `MAH` the Mah Jong, `DOG` the Dog, `PHX` the Phoenix and "
    "`DRG` the Dragon."
)


def position_of(rules: Rules, hand: str, table: str | None, wish: str | None, play: str | None) -> State:
    """Seat 0 holds the hand, after seat 3. The others hold one spare card each, which affects no ruling."""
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
    to_come = [_named_in(text) for text in (play or "").splitlines()]
    for card in (card for cards, _ in to_come for card in cards):
        if card.rank in typed_hand and card not in (*typed_hand, *typed_table.cards):
            typed_hand[typed_hand.index(card.rank)] = card
    with within("--hand and --table" if typed_table.cards else "--hand"):
        held, on_table = give_suits([typed_hand, typed_table.cards], rules)
    wishes = {wished, *(rank for _, rank in to_come)}  # a spare card must not be forced to grant one
    free = sorted(set(SUITED).difference(held, on_table), key=lambda card: (card.rank in wishes, card))
    spare = [frozenset([card]) for card in free]
    state = State(rules, (frozenset(held), *spare[:3]), wish=wished)
    if on_table == (DOG,) and typed_table.kind in (None, Kind.DOG):
        # The Dog leaves the table at once, and the lead is with seat 3's partner.
        return replace(state, turn=1, tricks=put(state.tricks, 3, frozenset(on_table)))
    with within("--table"):
        lying = table_of(on_table, typed_table, rules) if on_table else None
    return replace(state, table=lying, played_by=3 if lying else None)


def reworded(state: State, move: Move, refusal: IllegalMove) -> IllegalMove:
    if isinstance(move, Tichu) and move.seat:
        raise BadInput(f"that depends on seat {move.seat}'s cards, so give a whole --position")
    is_after_dog = DOG in state.tricks[3] and not (state.table or any(state.tricks[:3]))
    if is_after_dog and refusal.rule in (Rule.BOMB_ANY_TIME, Rule.TURN_ORDER):
        what = (
            "cannot be bombed" if refusal.rule is Rule.BOMB_ANY_TIME else "is neither covered nor passed on"
        )
        return IllegalMove(Rule.DOG_LEAD, f"the Dog {what}; for the lead after it, leave out --table")
    return refusal


def _named_in(play: str) -> tuple[list[Card], int | None]:
    """The play's suited cards and its wish. A hand typed as bare ranks is assumed to hold those cards."""
    cards: tuple[Typed, ...] = ()
    wish = None
    with suppress(BadInput):  # a pass, or a mistake that is reported when the play is read
        text, wish = split_wish(play)
        cards = read_typed(text).cards
    return [card for card in cards if card in SUITED and isinstance(card, Card)], wish


def describe_play(state: State, move: Move) -> ListedPlay | None:
    if not isinstance(move, Play):
        return None
    play = combination_of(move, state.rules, state.table)
    return listed(play, spell(play), phoenix=play.phoenix)


def is_public(move: Move) -> bool:
    return not isinstance(move, Exchange | Deal)


def draw(state: State, marked: Collection[Card]) -> str:
    return write_state(state)
