"""Checks the solver against itself with its shortcuts off, on tiny decks."""

from random import Random

import numpy as np

from cardproof.core.shortcuts import Answers, Shortcuts
from cardproof.games.tower_siege.checks.solver import small_rules
from cardproof.games.tower_siege.conversion import cards_of, switches_of
from cardproof_engine.tower_siege import shortcuts as cuts
from cardproof_engine.tower_siege.heuristic import A_STALL
from cardproof_engine.tower_siege.oracle.verdicts import verdicts_of
from cardproof_engine.tower_siege.position import new_game
from cardproof_engine.tower_siege.search import EXHAUSTED, FULL, REACHED
from cardproof_engine.tower_siege.solver import ANYONE_WINS
from cardproof_spec import tower_siege as spec
from cardproof_spec.tower_siege.state import State

_RULES_IN_A_JOB, _DEALS_FOR_EACH = 250, 50
_NODES_LOG2 = 7  # which decide about a third of the deals


class _Deals:
    """Whether a goal can be reached: a win of one seat, a win of anyone, or a stall."""

    groups = (sum(cuts.SHORTCUTS),)

    def __init__(self, rng: Random) -> None:
        draw = np.random.default_rng(rng.getrandbits(64))
        self._rules = [small_rules(rng, 1) for _ in range(_RULES_IN_A_JOB)]
        self._games = games = np.array([new_game(switches_of(r)) for r in self._rules]).repeat(
            _DEALS_FOR_EACH
        )
        seats = 1 << draw.integers(0, games["players"])
        self._goals = np.choose(draw.integers(0, 4, len(games)), [seats, seats, ANYONE_WINS, A_STALL])

        # Half of the deals have a whole rank in the lines, which is what freezes it.
        numbers = np.arange(4 * games["ranks"].max())
        in_hands, ranks = (games["players"] * games["hand_size"])[:, None], games["ranks"][:, None]
        in_lines = (in_hands <= numbers) & (
            numbers < in_hands + (games["lines"] * games["line_length"])[:, None]
        )
        in_rank = (numbers // 4 == draw.integers(0, ranks)) & (draw.random(ranks.shape) < 0.5)
        places, cards = (
            np.argsort(draw.random(first.shape) - first + (numbers >= 4 * ranks))
            for first in (in_lines, in_rank)
        )
        np.put_along_axis(games["order"], places, cards, axis=1)
        self._usual, self._nodes = verdicts_of(games, self._goals, 0, _NODES_LOG2)

    def solve(self, off: int) -> Answers:
        """A shortcut only discards positions, so a goal that was reached needs no second search."""
        verdicts, nodes, again = self._usual.copy(), self._nodes, self._usual == EXHAUSTED
        if off:
            verdicts[again], nodes = verdicts_of(self._games[again], self._goals[again], off, _NODES_LOG2 + 1)
        return Answers(1 * (verdicts == REACHED), 1 * (verdicts != FULL), nodes)

    def describe(self, index: int, bit: int, word: int) -> tuple[State, str]:
        rules, goal = self._rules[index // _DEALS_FOR_EACH], int(self._goals[index])
        deal = cards_of(self._games["order"][index, : 4 * rules.ranks].tolist())
        aim = {A_STALL: "a stall", ANYONE_WINS: "a win"}.get(goal, f"a win of seat {goal.bit_length() - 1}")
        return spec.start(deal, rules), f"{'a' if word else 'no'} way to {aim}"


SHORTCUTS = Shortcuts(cuts.SHORTCUTS, lambda rng: [_Deals(rng)])
CHECK = SHORTCUTS.check(jobs=4)
