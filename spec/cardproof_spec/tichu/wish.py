"""The Mah Jong's wish."""

from cardproof_spec.cards import RANK_NAMES, RANKS
from cardproof_spec.errors import IllegalMove
from cardproof_spec.tichu.cards import MAH_JONG
from cardproof_spec.tichu.combinations import Combination, playable
from cardproof_spec.tichu.rules import Rule, Rules
from cardproof_spec.tichu.state import Play, State


def may_wish(play: Play, rules: Rules) -> bool:
    return play.cards == (MAH_JONG,) if rules.wish_on_single_only else MAH_JONG in play.cards


def grants(play: Combination, wish: int | None) -> bool:
    return any(card.rank == wish for card in play.cards)


def must_grant(state: State, seat: int) -> bool:
    """Is this seat on turn, and able to play a card of the wished rank?"""
    hand = state.hands[seat]
    on_turn = seat == state.turn and seat != state.played_by
    if not on_turn or not any(card.rank == state.wish for card in hand):
        return False
    return any(grants(play, state.wish) for play in playable(hand, state.table, state.rules))


def satisfies_wish(state: State, play: Combination) -> bool:
    """May a player who must grant the wish make this play?"""
    bombs_are_free = not state.rules.wish_binds_bombs if state.table else state.rules.wish_frees_bomb_lead
    return grants(play, state.wish) or (play.is_bomb and bombs_are_free)


def require_wish_kept(state: State, seat: int, play: Combination | None) -> None:
    """`play` is None for a pass."""
    if state.wish and not (play and satisfies_wish(state, play)) and must_grant(state, seat):
        rank = RANK_NAMES[state.wish]
        raise IllegalMove(Rule.WISH_MUST_GRANT, f"seat {seat} can play the wished rank {rank}, and must")


def wish_after(state: State, move: Play, play: Combination) -> int | None:
    if move.wish is None:
        return None if grants(play, state.wish) else state.wish
    if not may_wish(move, state.rules):
        raise IllegalMove(Rule.WISH_MAKE, "this play brings no wish")
    if move.wish not in RANKS:
        raise IllegalMove(Rule.WISH_MAKE, f"{move.wish} is no rank from 2 to Ace")
    return move.wish
