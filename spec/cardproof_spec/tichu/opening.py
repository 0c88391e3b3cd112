"""Before the first lead: the deal, the calls and the exchange."""

from collections.abc import Sequence
from dataclasses import replace

from cardproof_spec.cards import NO_CARDS, Card, check_deal, put
from cardproof_spec.errors import IllegalMove
from cardproof_spec.tichu.cards import DECK, FULL_HAND, MAH_JONG
from cardproof_spec.tichu.rules import Rule, Rules
from cardproof_spec.tichu.state import (
    SEATS,
    Call,
    Exchange,
    Grand,
    Phase,
    State,
    Tichu,
    after,
    partner,
    require_held,
    require_phase,
)


def start(deal: Sequence[Card], rules: Rules, scores: tuple[int, int] = (0, 0)) -> State:
    """A deal is 14 cards for each seat in turn. The first eight of them are seen first [call.grand]."""
    check_deal(deal, DECK)
    shares = [deal[seat * FULL_HAND : (seat + 1) * FULL_HAND] for seat in SEATS]
    if rules.no_grand:
        return State(rules, hands=tuple(map(frozenset, shares)), phase=Phase.EXCHANGE, scores=scores)
    return State(
        rules,
        hands=tuple(frozenset(share[:8]) for share in shares),
        undealt=tuple(frozenset(share[8:]) for share in shares),
        phase=Phase.GRAND,
        calls=(Call.UNDECIDED,) * 4,
        scores=scores,
    )


def decide_grand(state: State, move: Grand) -> State:
    """Each player decides once on Grand Tichu, and when all have, they get six more cards [call.grand]."""
    require_phase(state, Phase.GRAND)
    if state.calls[move.seat] is not Call.UNDECIDED:
        raise IllegalMove(Rule.CALL_GRAND, f"seat {move.seat} has already decided")
    if state.rules.chaos and move.seat != state.calls.index(Call.UNDECIDED):
        raise IllegalMove(Rule.CALL_GRAND, "in Tichu Chaos the seats decide in order")
    if state.rules.chaos and not move.called and state.calls[partner(move.seat)] is Call.NONE:
        raise IllegalMove(Rule.CALL_GRAND, "in Tichu Chaos you must call if your partner did not")
    if move.called and state.rules.no_grand:
        raise IllegalMove(Rule.CALL_GRAND, "with no_grand there is no Grand Tichu")
    if move.called:
        require_first_call(state, move.seat, Rule.CALL_GRAND)

    calls = put(state.calls, move.seat, Call.GRAND if move.called else Call.NONE)
    if Call.UNDECIDED in calls:
        return replace(state, calls=calls)
    hands = tuple(state.hands[seat] | state.undealt[seat] for seat in SEATS)
    return replace(state, calls=calls, hands=hands, undealt=(NO_CARDS,) * 4, phase=Phase.EXCHANGE)


def call_tichu(state: State, move: Tichu) -> State:
    """A player who has not called may call Tichu while still holding all 14 cards [call.tichu]."""
    require_phase(state, Phase.EXCHANGE, Phase.PLAY)
    if state.calls[move.seat] is not Call.NONE:
        raise IllegalMove(Rule.CALL_TICHU, f"seat {move.seat} has already called")
    if len(state.hands[move.seat]) < FULL_HAND:
        raise IllegalMove(Rule.CALL_TICHU, f"seat {move.seat} has already played")
    if state.rules.no_call_after_first_out and state.out:
        raise IllegalMove(Rule.CALL_TICHU, f"seat {state.out[0]} is out, and no_call_after_first_out is on")
    require_first_call(state, move.seat, Rule.CALL_TICHU)
    return replace(state, calls=put(state.calls, move.seat, Call.TICHU))


def require_first_call(state: State, seat: int, rule: Rule) -> None:
    """Where a team has only one call, the partner must not have made it [call.grand] [call.tichu]."""
    if state.rules.one_call_a_team and state.calls[partner(seat)] in (Call.TICHU, Call.GRAND):
        raise IllegalMove(rule, f"seat {partner(seat)} has called, and one_call_a_team is on")


def exchange(state: State, move: Exchange) -> State:
    """Each player gives a card to each of the others, and none moves until all have chosen [exchange].

    Whoever then holds the Mah Jong leads [lead.first].
    """
    require_phase(state, Phase.EXCHANGE)
    require_held(state, move.seat, move.cards)
    if state.gifts[move.seat]:
        raise IllegalMove(Rule.EXCHANGE, f"seat {move.seat} has already given")
    if len(move.cards) != 3:
        raise IllegalMove(Rule.EXCHANGE, "give exactly three cards")

    state = replace(state, gifts=put(state.gifts, move.seat, move.cards))
    if not all(state.gifts):
        return state
    hands = tuple(
        state.hands[seat].difference(state.gifts[seat]).union(received(state, seat).values())
        for seat in SEATS
    )
    leader = next(seat for seat in SEATS if MAH_JONG in hands[seat])
    return replace(state, hands=hands, turn=leader, phase=Phase.PLAY)


def received(state: State, seat: int) -> dict[int, Card]:
    """The card that each other seat gave to this one, once all have given [exchange]."""
    if not all(state.gifts):
        return {}
    return {(giver := after(seat, -steps)): state.gifts[giver][steps - 1] for steps in (1, 2, 3)}
