"""Tichu for a learner. An episode is one round."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from cardproof.core.parts import Engine
from cardproof.tools.env.encoding import COMMIT, WAIT, Kernels, clockwise, counts, hands, one_hot, places
from cardproof_spec import tichu as spec
from cardproof_spec.cards import Card
from cardproof_spec.tichu import Rules
from cardproof_spec.tichu.cards import DECK, FULL_HAND
from cardproof_spec.tichu.combinations import Kind
from cardproof_spec.tichu.state import (
    SEATS,
    Call,
    Exchange,
    Grand,
    Move,
    Phase,
    Play,
    State,
    Take,
    Tichu,
    after,
    partner,
)
from cardproof_spec.zones import View

_WISHES = range(2, 15)


def kernels() -> Kernels:
    from cardproof_engine.tichu import episode

    return episode


def dealt(deal: Sequence[Card], rules: Rules) -> Engine[State, Move]:
    from cardproof.games.tichu.adapter import Adapter

    return Adapter(spec.start(deal, rules))


def actions(rules: Rules) -> list[str]:
    return [
        *(card.name for card in DECK),
        *(COMMIT, WAIT, "pass", "take", "give next", "give previous", "grand", "decline", "tichu"),
        *("as bomb", "as no bomb", *(f"phoenix {rank}" for rank in range(1, 15))),
        *("no wish", *(f"wish {rank}" for rank in _WISHES)),
    ]


def spell(move: Move) -> tuple[str, ...]:
    match move:
        case Play():
            bomb = "as bomb" if move.kind in (Kind.FOUR_BOMB, Kind.STRAIGHT_BOMB) else "as no bomb"
            wild = [f"phoenix {move.phoenix}"] if move.phoenix and len(move.cards) > 1 else []
            wish = f"wish {move.wish}" if move.wish else "no wish"
            return (*(card.name for card in move.cards), COMMIT, bomb, *wild, wish)
        case Exchange():
            return (*(card.name for card in move.cards), COMMIT)
        case Take(give_to=None):
            return ("take",)
        case Take():
            return ("give next" if move.give_to == after(move.seat) else "give previous",)
        case Grand():
            return ("grand" if move.called else "decline",)
    return ("tichu" if isinstance(move, Tichu) else "pass",)


def features(view: View, seat: int) -> list[int]:
    facts: Mapping[str, Any] = view.facts
    seats, table = clockwise(seat, 4), facts["table"]
    piles = ("table", "beneath", *(f"tricks {other}" for other in seats))
    return [
        *hands(view, seats, DECK),
        *(number for pile in piles for number in counts(view.places[pile].known, DECK)),
        *places(facts["gave"], DECK),
        *places(map(facts["received"].get, seats[1:]), DECK),
        *one_hot(table and table.kind, Kind),
        int(2 * table.rank) if table else 0,
        *one_hot(facts["played_by"], seats),
        *one_hot(facts["turn"], seats),
        *one_hot(facts["phase"], Phase),
        *one_hot(facts["wish"], _WISHES),
        *(number for other in seats for number in one_hot(facts["calls"][other], Call)),
        *(facts["has_given"][other] for other in seats),
        *places(facts["out"], seats),
    ]


def may_interrupt(view: View, smallest_bomb: int = 4) -> list[int]:
    """Those with cards enough for a bomb, whether or not they have one, and those who may still call."""
    facts: Mapping[str, Any] = view.facts
    rules, calls = facts["rules"], facts["calls"]
    bombs_are_open = facts["table"] or rules.bomb_on_empty_table
    calls_are_open = not (rules.no_call_after_first_out and facts["out"])

    def could_move(seat: int) -> bool:
        hand = view.places[f"hand {seat}"]
        size = len(hand.known) + hand.hidden
        callers = (seat, partner(seat)) if rules.one_call_a_team else (seat,)
        may_call = calls_are_open and size == FULL_HAND and all(calls[each] is Call.NONE for each in callers)
        return may_call or (bombs_are_open and size >= smallest_bomb)

    return list(filter(could_move, clockwise(facts["turn"], 4)[1:])) if facts["phase"] is Phase.PLAY else []


def rewards(start: Callable[[], State], state: State) -> list[float] | None:
    """The points by which the seat's team won the round, in hundreds."""
    if state.phase not in (Phase.SCORED, Phase.OVER):
        return None
    before = start().scores
    lead = (state.scores[0] - before[0]) - (state.scores[1] - before[1])
    return [(-lead if seat % 2 else lead) / 100 for seat in SEATS]
