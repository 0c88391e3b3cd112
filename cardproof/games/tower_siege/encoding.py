"""Tower Siege for a learner. An episode is one game, and the action that names a line commits the move."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from cardproof.core.parts import Engine
from cardproof.tools.env.encoding import Kernels, clockwise, counts, hands, one_hot, places
from cardproof_spec.cards import Card
from cardproof_spec.tower_siege import Rules, deck, outcome, seats
from cardproof_spec.tower_siege.state import Assault, Attack, Discard, Move, PickLine, State
from cardproof_spec.zones import View


def kernels() -> Kernels:
    from cardproof_engine.tower_siege import episode

    return episode


def dealt(deal: Sequence[Card], rules: Rules) -> Engine[State, Move]:
    from cardproof.games.tower_siege.adapter import Adapter

    return Adapter.dealt(deal, rules)


def actions(rules: Rules) -> list[str]:
    on_lines = [
        f"{verb} {line}" for verb in ("attack", "assault", "strengthen") for line in range(rules.lines)
    ]
    return [*(card.name for card in deck(rules)), *on_lines, "discard", "end"]


def spell(move: Move) -> tuple[str, ...]:
    match move:
        case Attack():
            return (*(card.name for card in move.cards), f"attack {move.line}")
        case Discard():
            return (*(card.name for card in move.cards), "discard")
        case Assault():
            return (f"assault {move.line}",)
        case PickLine():
            return (f"strengthen {move.line}",)
    return ("end",)


def features(view: View, seat: int) -> list[int]:
    facts: Mapping[str, Any] = view.facts
    rules = facts["rules"]
    cards, order = deck(rules), clockwise(seat, rules.players)
    lines = [view.places[f"line {line}"].known for line in range(rules.lines)]
    return [
        *hands(view, order, cards),
        *(depth for line in lines for depth in places(reversed(line), cards)),
        *counts(view.places["discards"].known, cards),
        *counts(view.places["guard"].known, cards),
        view.places["pile"].hidden,
        *(number for name in ("turn", "starter", "revealer") for number in one_hot(facts[name], order)),
        *one_hot(facts["next_line"], range(rules.lines)),
        *(facts["attacked"], facts["head_fell"], bool(facts["chores"])),
    ]


def may_interrupt(view: View, smallest_bomb: int = 4) -> list[int]:
    return []


def rewards(start: Callable[[], State], state: State) -> list[float] | None:
    """The losers share the winner's point. A stall is worth nothing."""
    if not (ending := outcome(state)):
        return None
    loss = -len(ending.winners) / (state.rules.players - 1)
    return [1 if seat in ending.winners else loss for seat in seats(state)]
