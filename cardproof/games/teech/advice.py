"""The choice of moves for a Teech player who cannot see the other hand."""

from dataclasses import replace

from cardproof.games.teech.solver import winning_moves
from cardproof.tools.solve.move_ranks import Bounds, Choice
from cardproof.tools.solve.redeals import Redeals, hidden_from
from cardproof_spec import teech as spec
from cardproof_spec.cards import put
from cardproof_spec.errors import BadInput
from cardproof_spec.teech.cards import DECK, PLAIN, pile, without
from cardproof_spec.teech.state import Move, State, other
from cardproof_spec.unseen import Places, Sketch


def choice_of(sketch: Sketch[State], seat: int) -> Choice[State, Move]:
    """A move's value is 1 if it wins with open cards."""
    redeals, moves = redeals_of(sketch, seat), spec.legal_moves(sketch.state, seat)
    if not moves:
        raise BadInput(f"seat {seat} has no move here; it is seat {sketch.state.turn}'s turn")

    def solve(redeal: State, deadline: float) -> list[Bounds]:
        winning = set(winning_moves(redeal))  # no position takes long
        return [(1, 1) if move in winning else (0, 0) for move in moves]

    return Choice(moves, redeals, solve, (0, 1))


def redeals_of(sketch: Sketch[State], seat: int) -> Redeals[State]:
    """Unless the position says what is aside, any card that it does not name may be in the other hand."""
    state, hidden, place = sketch.state, hidden_from(spec, sketch, seat), f"hand {other(seat)}"
    if sketch.stand_ins and place not in hidden:
        raise BadInput(
            f"only cards written as ? are redealt, and {place} has none; write its plain cards as ?"
        )
    spare = sketch.spare
    if not sketch.stand_ins and not state.aside:
        named = sum(state.hands, state.played + (state.table.cards if state.table else ()))
        spare = tuple(card for card in without(DECK, named) if card in PLAIN)
    known = without(state.hands[other(seat)], hidden.get(place, ()))

    def fill(shares: Places) -> State:
        return replace(state, hands=put(state.hands, other(seat), pile(known + shares[place])), aside=())

    return Redeals(sorted(sum(hidden.values(), spare)), {place: len(hidden.get(place, ()))}, fill)
