"""The choice of moves for a Tichu seat that cannot see the other hands in an endgame."""

from dataclasses import replace

import numpy as np

from cardproof.games.tichu.conversion import SeatMove, mask_of, move_of, position_of
from cardproof.games.tichu.solver import Step, deciders, steps_of
from cardproof.tools.solve.move_ranks import Bounds, Choice
from cardproof.tools.solve.redeals import Redeals, hidden_from
from cardproof_engine.tichu import Match
from cardproof_engine.tichu.bots.suit_symmetry import merge_suits
from cardproof_engine.tichu.solver import Limits, Solver
from cardproof_spec import tichu as spec
from cardproof_spec.errors import BadInput
from cardproof_spec.tichu.scoring import call_scores
from cardproof_spec.tichu.state import SEATS, State, after, team
from cardproof_spec.tichu.wish import can_grant
from cardproof_spec.unseen import Places, Sketch


def choice_of(sketch: Sketch[State], seat: int, limits: Limits) -> Choice[State, SeatMove | None]:
    """The move None means that a seat which could bomb out of turn waits."""
    state, redeals = sketch.state, redeals_of(sketch, seat)
    steps = _distinct_steps(state, seat, {card.rank for card in redeals.pool})
    if not steps:
        raise BadInput(f"seat {seat} has no move here; it is seat {state.turn}'s turn")
    may_wait = seat != state.turn

    def solve(redeal: State, deadline: float) -> list[Bounds]:
        solver = Solver(position_of(redeal), replace(limits, deadline=deadline))
        start = solver.at_start()
        nodes = [solver.after(start, *step) for step in steps]
        nodes += [solver.waiting(start, deciders(state).index(seat) + 1)] if may_wait else []
        guess = None
        for node in nodes:
            solver.settle(node, guess)
            guess = node.low
        return [(-node.high, -node.low) if team(seat) else (node.low, node.high) for node in nodes]

    moves: list[SeatMove | None] = [move_of(*step) for step in steps]
    return Choice(moves + [None] * may_wait, redeals, solve, _span(state, team(seat)))


def redeals_of(sketch: Sketch[State], seat: int) -> Redeals[State]:
    state, hidden = sketch.state, hidden_from(spec, sketch, seat)
    known = [hand.difference(hidden.get(f"hand {holder}", ())) for holder, hand in enumerate(state.hands)]
    pool = sorted(sum(hidden.values(), sketch.spare))
    sizes = {place: len(cards) for place, cards in hidden.items()}
    for steps, gift in enumerate(state.gifts[seat], start=1):
        if gift in pool:  # typed as ?, though the seat knows this card
            receiver = after(seat, steps)
            raise BadInput(
                f"seat {seat} gave {gift} to seat {receiver}, so write it in that hand or where it went"
            )

    def fill(shares: Places) -> State:
        return replace(
            state, hands=tuple(known[each].union(shares.get(f"hand {each}", ())) for each in SEATS)
        )

    passed = [each for each in _passers(state) if f"hand {each}" in hidden] if state.wish else []
    return Redeals(pool, sizes, fill, lambda redeal: not any(can_grant(redeal, each) for each in passed))


def _passers(state: State) -> list[int]:
    """The seats that the turn has passed since the play on the table."""
    if state.played_by is None:
        return []
    return [after(state.played_by, steps) for steps in range(1, (state.turn - state.played_by) % 4 or 4)]


def _distinct_steps(state: State, seat: int, unseen_ranks: set[int]) -> list[Step]:
    """One move from each group that differs only in irrelevant suits, or in wishes for exhausted ranks."""
    words = np.array(Match(position_of(state)).legal_moves(seat), dtype=np.int64)
    kept = words[: merge_suits(words, len(words), mask_of(state.hands[seat]))].tolist()

    def can_matter(step: Step) -> bool:
        left = frozenset().union(*state.hands).difference(spec.cards_of(move_of(*step)))
        return bool(state.wish) or step[2] in {0, *unseen_ranks, *(card.rank for card in left)}

    return list(filter(can_matter, steps_of(state, seat, kept)))


def _span(state: State, side: int) -> Bounds:
    calls = [call_scores(replace(state, out=(first,))) for first in state.out[:1] or SEATS]
    leads = [scores[side] - scores[1 - side] for scores in calls]
    widest = max(state.rules.double_win, 150)  # the most that the cards can bring: 125 to -25
    return min(leads) - widest, max(leads) + widest
