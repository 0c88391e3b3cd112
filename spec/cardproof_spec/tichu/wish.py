"""The Mah Jong's wish."""

from cardproof_spec.cards import RANK_NAMES, RANKS
from cardproof_spec.errors import IllegalMove
from cardproof_spec.tichu.cards import MAH_JONG
from cardproof_spec.tichu.combinations import Combination, playable
from cardproof_spec.tichu.rules import Rule, Rules
from cardproof_spec.tichu.state import Play, State, is_on_turn


def may_wish(play: Play, rules: Rules) -> bool:
    """The Mah Jong brings a wish, alone or in a straight [wish.make]."""
    if rules.wish_on_single_only:
        return play.cards == (MAH_JONG,)
    return MAH_JONG in play.cards


def require_wish_allowed(move: Play, rules: Rules) -> None:
    """A wish, if one is made, comes with the Mah Jong and is for a rank from 2 to Ace [wish.make]."""
    if move.wish is None:
        return
    if not may_wish(move, rules):
        raise IllegalMove(Rule.WISH_MAKE, "this play brings no wish")
    if move.wish not in RANKS:
        raise IllegalMove(Rule.WISH_MAKE, f"{move.wish} is no rank from 2 to Ace")


def grants(play: Combination, wish: int | None) -> bool:
    """A real card of the wished rank grants the wish. The Phoenix never does [wish.stands]."""
    return any(card.rank == wish for card in play.cards)


def wish_after(state: State, move: Play, play: Combination) -> int | None:
    """A wish stands, from trick to trick, until a later play grants it [wish.stands]."""
    if move.wish is not None:
        return move.wish
    return None if grants(play, state.wish) else state.wish


def can_grant(state: State, seat: int) -> bool:
    """Any lead or cover with the wished rank will do, even a bomb or with the Phoenix [wish.must-grant]."""
    hand = state.hands[seat]
    holds_rank = any(card.rank == state.wish for card in hand)
    return holds_rank and any(grants(play, state.wish) for play in playable(hand, state.table, state.rules))


def must_grant(state: State, seat: int) -> bool:
    """A player on turn who can grant the wish must do so [wish.must-grant]."""
    return is_on_turn(state, seat) and can_grant(state, seat)


def bombs_are_free(state: State) -> bool:
    """The wish forbids no bomb that covers the table, as it could be thrown out of turn [wish.bomb].

    A leader has no such excuse. A switch turns each of the two cases round.
    """
    if state.table:
        return not state.rules.wish_binds_bombs
    return state.rules.wish_frees_bomb_lead


def satisfies_wish(state: State, play: Combination) -> bool:
    """A player who must grant the wish does so [wish.must-grant], or throws a free bomb [wish.bomb]."""
    return grants(play, state.wish) or (play.is_bomb and bombs_are_free(state))


def require_wish_kept(state: State, seat: int, play: Combination | None) -> None:
    """A player who must grant the wish may neither pass (`play` is None) nor evade it [wish.must-grant]."""
    if not state.wish or (play and satisfies_wish(state, play)):
        return
    if must_grant(state, seat):
        rank = RANK_NAMES[state.wish]
        raise IllegalMove(Rule.WISH_MUST_GRANT, f"seat {seat} can play the wished rank {rank}, and must")
