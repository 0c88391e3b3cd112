"""Playing, passing and taking."""

from dataclasses import replace

from cardproof_spec.cards import NO_CARDS, put
from cardproof_spec.errors import IllegalMove
from cardproof_spec.tichu.cards import DRAGON, FULL_HAND, PHOENIX
from cardproof_spec.tichu.combinations import Combination, Kind, covers, playable, playable_bombs
from cardproof_spec.tichu.reading import combination_of, spell
from cardproof_spec.tichu.rules import Rule
from cardproof_spec.tichu.scoring import is_double_win, score_round
from cardproof_spec.tichu.state import (
    Pass,
    Phase,
    Play,
    State,
    Take,
    after,
    partner,
    require_held,
    require_phase,
    team,
)
from cardproof_spec.tichu.wish import must_grant, require_wish_kept, satisfies_wish, wish_after


def legal_plays(state: State, seat: int) -> list[Combination]:
    hand = state.hands[seat]
    if state.phase is not Phase.PLAY:
        return []
    if seat != state.turn or seat == state.played_by:
        return playable_bombs(hand, state.table) if may_bomb(state, seat) else []
    plays = list(playable(hand, state.table, state.rules))
    return [play for play in plays if satisfies_wish(state, play)] if must_grant(state, seat) else plays


def play_cards(state: State, move: Play) -> State:
    seat = move.seat
    require_phase(state, Phase.PLAY)
    require_held(state, seat, move.cards)
    play = combination_of(move, state.rules, state.table)
    if not play.is_bomb:
        require_turn(state, seat)
    elif not may_bomb(state, seat):
        raise IllegalMove(Rule.BOMB_ANY_TIME, f"the table is empty, and seat {state.turn} leads")
    if state.table:
        require_cover(play, state.table)
    wish = wish_after(state, move, play)
    require_wish_kept(state, seat, play)

    hand = state.hands[seat].difference(play.cards)
    state = replace(
        state,
        hands=put(state.hands, seat, hand),
        table=play,
        played_by=seat,
        beneath=state.beneath.union(state.table.cards if state.table else ()),
        wish=wish,
        out=state.out if hand else (*state.out, seat),
    )
    if len(state.out) == 3 and dragon_on_top(state):
        return replace(state, phase=Phase.LAST_GIFT, turn=seat)
    if len(state.out) == 3 or is_double_win(state):
        return score_round(collect(state, seat))
    if play.kind is Kind.DOG:
        return lead_from(collect(state, seat), partner(seat))
    return next_turn(state, seat)


def pass_turn(state: State, move: Pass) -> State:
    require_phase(state, Phase.PLAY)
    require_turn(state, move.seat)
    if not state.table:
        raise IllegalMove(Rule.TURN_ORDER, "the leader must play")
    require_wish_kept(state, move.seat, None)
    return next_turn(state, move.seat)


def take_trick(state: State, move: Take) -> State:
    require_phase(state, Phase.PLAY, Phase.LAST_GIFT)
    if not move.seat == state.turn == state.played_by:
        raise IllegalMove(Rule.TRICK_END, f"seat {move.seat} has not won a trick")
    if dragon_on_top(state) and (move.give_to is None or team(move.give_to) == team(move.seat)):
        raise IllegalMove(Rule.DRAGON_GIFT, "the Dragon's trick must go to an opponent")
    if not dragon_on_top(state) and move.give_to is not None:
        raise IllegalMove(Rule.DRAGON_GIFT, "the Dragon did not win this trick")

    state = collect(state, move.seat if move.give_to is None else move.give_to)
    return score_round(state) if state.phase is Phase.LAST_GIFT else lead_from(state, move.seat)


def may_bomb(state: State, seat: int) -> bool:
    return state.table is not None or seat == state.turn or state.rules.bomb_on_empty_table


def require_turn(state: State, seat: int) -> None:
    if seat != state.turn and all(len(hand) == FULL_HAND for hand in state.hands):
        raise IllegalMove(Rule.LEAD_FIRST, f"seat {state.turn} has the first lead")
    if seat != state.turn:
        raise IllegalMove(Rule.TURN_ORDER, f"it is seat {state.turn}'s turn")
    if seat == state.played_by:
        raise IllegalMove(Rule.TRICK_END, f"seat {seat} has won the trick, and can only take it or bomb")


def require_cover(play: Combination, table: Combination) -> None:
    if covers(play, table):
        return
    if play.kind is Kind.DOG:
        raise IllegalMove(Rule.DOG_LEAD, "the Dog can only be led")
    if play.cards == (PHOENIX,) and table.cards == (DRAGON,):
        raise IllegalMove(Rule.PHOENIX_SINGLE, "the Phoenix does not cover the Dragon")
    rule = Rule.BEAT_BOMB if table.is_bomb else Rule.BEAT_SAME_SHAPE
    raise IllegalMove(rule, f"'{spell(play)}' does not cover '{spell(table)}'")


def dragon_on_top(state: State) -> bool:
    return state.table is not None and state.table.cards == (DRAGON,)


def next_turn(state: State, seat: int) -> State:
    """The turn skips empty hands, but stops at the player who is to take the trick."""
    following = (after(seat, steps) for steps in (1, 2, 3, 4))
    return replace(state, turn=next(s for s in following if state.hands[s] or s == state.played_by))


def lead_from(state: State, seat: int) -> State:
    """This seat leads, or the first after it that holds cards."""
    following = (after(seat, steps) for steps in (0, 1, 2, 3))
    return replace(state, turn=next(s for s in following if state.hands[s]))


def collect(state: State, seat: int) -> State:
    assert state.table
    pile = state.tricks[seat].union(state.beneath, state.table.cards)
    return replace(state, tricks=put(state.tricks, seat, pile), table=None, played_by=None, beneath=NO_CARDS)
