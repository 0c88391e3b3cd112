"""Teech for Two for a learner. An episode is one hand."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from cardproof.core.parts import Engine
from cardproof.tools.env.encoding import COMMIT, Kernels, clockwise, counts, hands, one_hot
from cardproof_spec import teech as spec
from cardproof_spec.cards import Card
from cardproof_spec.teech import Rules
from cardproof_spec.teech.cards import LADDER
from cardproof_spec.teech.combinations import Kind
from cardproof_spec.teech.state import Move, Play, State
from cardproof_spec.zones import View


def kernels() -> Kernels:
    from cardproof_engine.teech import episode

    return episode


def dealt(deal: Sequence[Card], rules: Rules) -> Engine[State, Move]:
    from cardproof.games.teech.adapter import Adapter

    return Adapter(spec.start(deal, rules))


def actions(rules: Rules) -> list[str]:
    return [*(card.name for card in LADDER), COMMIT, "pass", *(f"as {kind}" for kind in Kind)]


def spell(move: Move) -> tuple[str, ...]:
    if isinstance(move, Play):
        return (*(card.name for card in move.cards), COMMIT, f"as {move.kind}")
    return ("pass",)


def features(view: View, seat: int) -> list[int]:
    facts: Mapping[str, Any] = view.facts
    seats, table = clockwise(seat, 2), facts["table"]
    return [
        *hands(view, seats, LADDER),
        *counts(view.places["table"].known, LADDER),
        *counts(view.places["played"].known, LADDER),
        *one_hot(table and table.kind, Kind),
        table.rank if table else 0,
        *one_hot(facts["turn"], seats),
    ]


def may_interrupt(view: View, smallest_bomb: int = 4) -> list[int]:
    return []


def rewards(start: Callable[[], State], state: State) -> list[float] | None:
    return [-1 if hand else 1 for hand in state.hands] if state.hand_is_over else None
