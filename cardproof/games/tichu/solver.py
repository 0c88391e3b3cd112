"""The engine's endgame solver, adapted to the spec's values."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from cardproof.core.violations import Fault
from cardproof.games.tichu.conversion import SeatMove, move_of, position_of
from cardproof_engine.tichu.moves import TICHU
from cardproof_engine.tichu.solver import Limits, Node, Solver
from cardproof_spec import tichu as spec
from cardproof_spec.tichu.state import Play, State, after, team

Step = tuple[int, int, int]  # a seat, an encoded move and its wish


@dataclass(frozen=True)
class Solution:
    low: int  # bounds on the lead of seats 0 and 2
    high: int
    best: Sequence[SeatMove]  # each move with which best play can begin
    undecided: Sequence[SeatMove]  # those that may be among them too
    line: Sequence[SeatMove]  # of best play to the end; empty if the limits came first
    nodes: int

    @property
    def lead(self) -> int | None:
        return self.low if self.low == self.high else None

    @property
    def is_complete(self) -> bool:
        return self.low == self.high and not self.undecided


def deciders(state: State) -> list[int]:
    """The three other seats may each bomb first, in this order. Then the seat on turn moves."""
    return [after(state.turn, steps) for steps in (1, 2, 3, 4)]


def steps_of(state: State, seat: int, words: Sequence[int]) -> list[Step]:
    """These moves with each possible wish, and without calls."""
    return [
        (seat, word, (isinstance(move, Play) and move.wish) or 0)
        for word in words
        if word != TICHU
        for move in spec.variations(state, move_of(seat, word))
    ]


def solve(state: State, limits: Limits) -> Solution:
    solver = Solver(position_of(state), limits)
    start = solver.at_start()
    solver.settle(start)
    verdicts = [(move_of(*step), is_best) for step, is_best in _verdicts(solver, start, state)]
    verdicts.sort(key=lambda each: (deciders(state).index(each[0].seat), _simplicity(each[0])))
    best, undecided = ([move for move, is_best in verdicts if is_best is kind] for kind in (True, None))
    line = _line_of_play(solver, start, state) if best else []
    return Solution(start.low, start.high, best, undecided, line, solver.nodes)


def _simplicity(move: SeatMove) -> tuple[bool, int, list[int]]:
    cards = spec.cards_of(move)
    return not cards, len(cards), [card.rank for card in cards]


def _verdicts(solver: Solver, node: Node, state: State) -> Iterator[tuple[Step, bool | None]]:
    """Whether each move keeps the node's lead, or None if that is unknown.

    A seat's moves count only if every seat that decides before it can afford to wait.
    """
    is_due: bool | None = True if node.low == node.high else None
    for waited, seat in enumerate(deciders(state)):
        steps = steps_of(state, seat, node.match.legal_moves(seat))
        for step in steps:
            yield step, is_due and solver.is_as_good(solver.after(node, *step), node.low, team(seat))
        if steps and seat != state.turn:
            is_due = is_due and solver.is_as_good(solver.waiting(node, waited + 1), node.low, team(seat))
        if is_due is False:
            return


def _line_of_play(solver: Solver, node: Node, state: State) -> list[SeatMove]:
    """Replays each move on the spec, which must reach the same lead."""
    lead, line = node.low, []
    banked = state.scores[0] - state.scores[1]
    while spec.to_act(state) is not None:
        found = _first_best(solver, node, state)
        if not found:
            return []
        line.append(move_of(*found))
        node, state = solver.after(node, *found), spec.apply(state, line[-1])
        node.low = node.high = lead
    if (reached := state.scores[0] - state.scores[1] - banked) != lead:
        raise Fault("solver", None, f"it finds a lead of {lead}, but on the spec its line comes to {reached}")
    return line


def _first_best(solver: Solver, node: Node, state: State) -> Step | None:
    is_cut_short = False
    for step, is_best in _verdicts(solver, node, state):
        if is_best:
            return step
        is_cut_short |= is_best is None
    if not is_cut_short:
        raise Fault("solver", None, f"it finds a lead of {node.low}, but no move that keeps it")
    return None
