"""Finding positions, and checking them on the spec."""

from collections.abc import Callable
from dataclasses import asdict, replace
from typing import Any

from cardproof_proofs.answers import Answer, ProofFault
from cardproof_proofs.logic import UnaryCount, both, either, implies, no, some
from cardproof_proofs.smallest import smallest
from cardproof_proofs.solver import Formula, Trail, example
from cardproof_proofs.tichu.model.available_plays import grants
from cardproof_proofs.tichu.model.round import Round, seat_is
from cardproof_spec import tichu as spec
from cardproof_spec.tichu import state as real
from cardproof_spec.tichu.cards import DECK, FULL_HAND, MAH_JONG
from cardproof_spec.tichu.state import State


def any_position(rules: spec.Rules) -> Round:
    """Seat 0 is on turn. Cards that are in no hand and not on the table are out of play."""
    return replace(Round.unknown("position", asdict(rules)).without_past(), turn=seat_is(0))


def is_position(state: Round) -> Formula:
    """A wish is open only after the Mah Jong is played, and only until its rank is played."""
    cards = state.table.cards
    is_due = both(
        no(some(hand[MAH_JONG] for hand in state.hands)),
        either(cards[MAH_JONG], no(grants(cards, state.wish))),
    )
    return both(
        state.is_sound(),
        state.has_no_card_twice(),
        *(place.size.at_most(FULL_HAND) for place in (*state.hands, cards)),
        no(state.has_ended),
        implies(some(state.wish.values()), is_due),
    )


def find_position(state: Round, condition: Formula, trail: Trail, least: bool = True) -> Any:
    """A Z3 model, or None. With `least`, it has the fewest cards, and no needless wish."""
    facts = is_position(state), condition
    with trail.step("all positions were searched" + (", for one with the fewest cards" if least else "")):
        size = UnaryCount.total([place.size for place in (*state.hands, state.table.cards)], len(DECK) + 1)
        model = smallest(size, *facts) if least else example(*facts)
        if least and model is not None and (found := state.read(model)).wish:
            plainer = example(*facts, size.at_most(cards_in(found)), no(some(state.wish.values())))
            return model if plainer is None else plainer
        return model


def shown(
    found: State, is_right: Callable[[State], bool], sentence: str, trail: Trail, *moves: real.Move
) -> Answer:
    with trail.step("the spec reads the position, and agrees", "spec"):
        text = spec.write_state(found)
        if not is_right(spec.read_state(text)):
            raise ProofFault(f"it does not, on\n{text}")
    witness = {"position": text, "moves": [spec.write_move(move) for move in moves]}
    return Answer("yes", "witness", sentence, tuple(trail.steps), witness, found)


def none_exists(trail: Trail) -> Answer:
    return Answer("no", "proof", "There is no such position.", tuple(trail.steps))


def cards_in(state: State) -> int:
    return sum(map(len, state.hands)) + (state.table.length if state.table else 0)
