"""Playing, passing and taking."""

from dataclasses import replace

from cardproof_spec.cards import NO_CARDS, put
from cardproof_spec.errors import IllegalMove
from cardproof_spec.tichu.cards import DRAGON, FULL_HAND, PHOENIX
from cardproof_spec.tichu.combinations import Combination, Kind, covers, playable, playable_bombs
from cardproof_spec.tichu.reading import combination_of, spell
from cardproof_spec.tichu.rules import Rule, Rules
from cardproof_spec.tichu.scoring import is_double_win, score_round
from cardproof_spec.tichu.state import (
    Pass,
    Phase,
    Play,
    State,
    Take,
    after,
    is_on_turn,
    partner,
    require_held,
    require_phase,
    team,
)
from cardproof_spec.tichu.wish import (
    must_grant,
    require_wish_allowed,
    require_wish_kept,
    satisfies_wish,
    wish_after,
)


def legal_plays(state: State, seat: int) -> list[Combination]:
    """On turn, any lead or cover that the wish allows [wish.must-grant]; else only bombs [bomb.any-time]."""
    hand = state.hands[seat]
    if state.phase is not Phase.PLAY:
        return []
    if not is_on_turn(state, seat):
        return playable_bombs(hand, state.table, state.rules) if may_bomb(state, seat) else []
    plays = list(playable(hand, state.table, state.rules))
    return [play for play in plays if satisfies_wish(state, play)] if must_grant(state, seat) else plays


def play_cards(state: State, move: Play) -> State:
    """A play is made on turn [turn.order], or is a bomb [bomb.any-time], and it covers the table.

    The checks come in the order in which a refusal names the rules.
    """
    seat = move.seat
    require_phase(state, Phase.PLAY)
    require_held(state, seat, move.cards)
    play = combination_of(move, state.rules, state.table)
    if not play.is_bomb:
        require_turn(state, seat)
    elif not may_bomb(state, seat):
        raise IllegalMove(Rule.BOMB_ANY_TIME, f"the table is empty, and seat {state.turn} leads")
    if state.table:
        require_cover(play, state.table, state.rules)
    require_wish_allowed(move, state.rules)
    require_wish_kept(state, seat, play)

    hand = state.hands[seat].difference(play.cards)
    state = replace(
        state,
        hands=put(state.hands, seat, hand),
        table=play,
        played_by=seat,
        beneath=state.beneath.union(state.table.cards if state.table else ()),
        wish=wish_after(state, move, play),
        out=state.out if hand else (*state.out, seat),
    )
    return after_play(state, seat, play)


def after_play(state: State, seat: int, play: Combination) -> State:
    """The turn moves on from whoever played, even out of turn [bomb.any-time], except in these cases.

    The third player out ends the round and takes the open trick [round.end], but must still give away a
    Dragon's [dragon.gift]. Partners out first and second end it too [round.double-win]. The Dog leaves the
    table at once, and hands the lead to the partner [dog.lead].
    """
    if len(state.out) == 3 and dragon_on_top(state) and not state.rules.last_dragon_kept:
        return replace(state, phase=Phase.LAST_GIFT, turn=seat)
    if len(state.out) == 3 or is_double_win(state):
        return score_round(collect(state, seat))
    if play.kind is Kind.DOG:
        return lead_from(collect(state, seat), partner(seat))
    return next_turn(state, seat)


def pass_turn(state: State, move: Pass) -> State:
    """A player on turn may pass, unless leading [turn.order] or bound by the wish [wish.must-grant]."""
    require_phase(state, Phase.PLAY)
    require_turn(state, move.seat)
    if not state.table:
        raise IllegalMove(Rule.TURN_ORDER, "the leader must play")
    require_wish_kept(state, move.seat, None)
    return next_turn(state, move.seat)


def take_trick(state: State, move: Take) -> State:
    """Whoever played last takes the trick when the turn comes back [trick.end], and leads [trick.next-lead].

    A trick that the Dragon won goes to an opponent, but the lead does not [dragon.gift].
    """
    require_phase(state, Phase.PLAY, Phase.LAST_GIFT)
    if not move.seat == state.turn == state.played_by:
        raise IllegalMove(Rule.TRICK_END, f"seat {move.seat} has not won a trick")
    if dragon_on_top(state) and (move.give_to is None or team(move.give_to) == team(move.seat)):
        raise IllegalMove(Rule.DRAGON_GIFT, "the Dragon's trick must go to an opponent")
    if dragon_on_top(state) and move.give_to not in dragon_receivers(state):
        raise IllegalMove(Rule.DRAGON_GIFT, f"seat {move.give_to} is out, and dragon_to_active is on")
    if not dragon_on_top(state) and move.give_to is not None:
        raise IllegalMove(Rule.DRAGON_GIFT, "the Dragon did not win this trick")

    state = collect(state, move.seat if move.give_to is None else move.give_to)
    return score_round(state) if state.phase is Phase.LAST_GIFT else lead_from(state, move.seat)


def dragon_receivers(state: State) -> list[int]:
    """The opponents who may get the Dragon's trick [dragon.gift]. Were both out, the round would be over."""
    opponents = (after(state.turn, 1), after(state.turn, 3))
    return [seat for seat in opponents if state.hands[seat] or not state.rules.dragon_to_active]


def may_bomb(state: State, seat: int) -> bool:
    """Anyone may bomb a play on the table, but only the leader an empty table [bomb.any-time]."""
    return state.table is not None or seat == state.turn or state.rules.bomb_on_empty_table


def require_turn(state: State, seat: int) -> None:
    """Only the player on turn acts [turn.order], and one who has won the trick must take it [trick.end]."""
    if seat != state.turn and all(len(hand) == FULL_HAND for hand in state.hands):
        raise IllegalMove(Rule.LEAD_FIRST, f"seat {state.turn} has the first lead")
    if seat != state.turn:
        raise IllegalMove(Rule.TURN_ORDER, f"it is seat {state.turn}'s turn")
    if seat == state.played_by:
        raise IllegalMove(Rule.TRICK_END, f"seat {seat} has won the trick, and can only take it or bomb")


def require_cover(play: Combination, table: Combination, rules: Rules) -> None:
    """A play must cover the table [beat.same-shape] [beat.bomb], which the Dog never does [dog.lead]."""
    if covers(play, table, rules):
        return
    if play.kind is Kind.DOG:
        raise IllegalMove(Rule.DOG_LEAD, "the Dog can only be led")
    if play.cards == (PHOENIX,) and table.cards == (DRAGON,):
        raise IllegalMove(Rule.PHOENIX_SINGLE, "the Phoenix does not cover the Dragon")
    rule = Rule.BEAT_BOMB if table.is_bomb else Rule.BEAT_SAME_SHAPE
    raise IllegalMove(rule, f"'{spell(play)}' does not cover '{spell(table)}'")


def dragon_on_top(state: State) -> bool:
    """The Dragon wins a trick only as its last play, so a bombed Dragon is not given away [dragon.gift]."""
    return state.table is not None and state.table.cards == (DRAGON,)


def next_turn(state: State, seat: int) -> State:
    """The turn skips empty hands [turn.order], but stops at whoever is to take the trick [trick.end]."""
    following = (after(seat, steps) for steps in (1, 2, 3, 4))
    return replace(state, turn=next(s for s in following if state.hands[s] or s == state.played_by))


def lead_from(state: State, seat: int) -> State:
    """This seat leads, or the first after it that holds cards [trick.next-lead] [dog.lead]."""
    following = (after(seat, steps) for steps in (0, 1, 2, 3))
    return replace(state, turn=next(s for s in following if state.hands[s]))


def collect(state: State, seat: int) -> State:
    """The whole trick goes to this seat's pile, and the table is empty again [trick.end]."""
    assert state.table
    pile = state.tricks[seat].union(state.beneath, state.table.cards)
    return replace(state, tricks=put(state.tricks, seat, pile), table=None, played_by=None, beneath=NO_CARDS)
