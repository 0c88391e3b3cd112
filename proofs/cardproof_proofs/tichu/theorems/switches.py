"""For each switch but the house rules, the smallest position in which it changes what is legal."""

from dataclasses import fields, replace
from functools import partial

from cardproof_proofs.answers import Answer
from cardproof_proofs.logic import no, same
from cardproof_proofs.questions import TEN_MINUTES, NamedQuestion
from cardproof_proofs.solver import Trail
from cardproof_proofs.tichu.model import trick
from cardproof_proofs.tichu.positions import any_position, cards_in, find_position, none_exists, shown
from cardproof_spec import tichu as spec
from cardproof_spec.tichu import Rules
from cardproof_spec.tichu import state as real
from cardproof_spec.tichu.cards import DECK
from cardproof_spec.tichu.game import is_legal
from cardproof_spec.tichu.rules import HOUSE_RULES
from cardproof_spec.tichu.state import Grand, State


def _effect(switch: str, found: State, move: real.Move, size: str, trail: Trail) -> Answer:
    def is_legal_with(state: State, on: bool) -> bool:
        return is_legal(replace(state, rules=replace(state.rules, **{switch: on})), move)

    verb = "allows" if is_legal_with(found, True) else "forbids"
    sentence = f"Here {switch} {verb} '{spec.write_move(move)}'. {size}"
    return shown(
        found, lambda state: is_legal_with(state, True) != is_legal_with(state, False), sentence, trail, move
    )


def _in_play(switch: str, rules: Rules) -> Answer:
    trail, move = Trail(), trick.Move.unknown("move")
    off = any_position(replace(rules, **{switch: False}))
    on = replace(off, switches={**off.switches, switch: True})
    if (
        model := find_position(off, no(same(trick.is_legal(off, move), trick.is_legal(on, move))), trail)
    ) is None:
        return none_exists(trail)
    found = off.read(model)
    return _effect(switch, found, move.read(model), f"It takes {cards_in(found)} cards.", trail)


def _before_play(rules: Rules) -> Answer:
    """Chaos affects only the Grand Tichu decisions, so seats decline in turn until one may not."""
    state, move = spec.start(DECK, replace(rules, chaos=False, no_grand=False)), Grand(0, called=False)
    while is_legal(replace(state, rules=replace(state.rules, chaos=True)), move):
        state, move = spec.apply(state, move), Grand(move.seat + 1, called=False)
    return _effect(
        "chaos", state, move, "From the deal on, it also makes the seats decide in order.", Trail()
    )


def _changes_what_is_legal(switch: str) -> NamedQuestion:
    return NamedQuestion(
        f"tichu.switch.{switch.replace('_', '-')}",
        f"Does {switch} change what is legal, and in how small a position?",
        _before_play if switch == "chaos" else partial(_in_play, switch),
        expects="yes",
        seconds=TEN_MINUTES,
    )


EACH_SWITCH = [
    _changes_what_is_legal(switch.name) for switch in fields(Rules) if switch.name not in HOUSE_RULES
]
