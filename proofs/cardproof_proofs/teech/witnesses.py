"""Playing Z3's examples on the spec."""

from collections.abc import Sequence

from cardproof_proofs.answers import ProofFault
from cardproof_spec import teech as spec
from cardproof_spec.climbing import Pass
from cardproof_spec.errors import BadInput, IllegalMove
from cardproof_spec.teech import state as real
from cardproof_spec.teech.cards import DECK, PLAIN_SHARE, WILD_SHARE, Pile, without
from cardproof_spec.teech.combinations import Combination, readings
from cardproof_spec.teech.state import State


def deal_with(rules: spec.Rules, leaders: Pile, dealers: Pile = ()) -> tuple[Pile, State]:
    """A deal that gives these hands, and its start. By default the dealer gets the highest cards left."""
    dealers = dealers or without(DECK, leaders)[-PLAIN_SHARE - len(WILD_SHARE) :]
    deal = leaders + dealers + without(DECK, leaders + dealers)
    try:
        state = spec.start(deal, rules)
    except BadInput as error:
        raise ProofFault(f"the spec refuses the deal: {error}") from None
    if state.hands != (leaders, dealers):
        raise ProofFault("the spec deals no such hands")
    return deal, state


def as_move(seat: int, play: Combination, rules: spec.Rules) -> real.Play:
    if play not in readings(play.cards, rules):
        raise ProofFault(f"the spec has no such play as {play}")
    return real.Play(seat, play.cards, play.kind)


def follow(state: State, moves: Sequence[real.Move]) -> State:
    try:
        for move in moves:
            state = spec.apply(state, move)
    except IllegalMove as refusal:
        raise ProofFault(f"the spec refuses a move: {refusal}") from None
    return state


def run_out(state: State, plays: Sequence[Combination]) -> list[real.Move]:
    """The leader's plays with the dealer's passes between them, which must win the hand."""
    moves: list[real.Move] = []
    for play in plays:
        moves += [as_move(0, play, state.rules), Pass(1)]
    if follow(state, moves[:-1]).scores != (1, 0):
        raise ProofFault("on the spec these plays do not empty the hand")
    return moves[:-1]
