"""Checks the solver against itself with its shortcuts off, on tiny decks."""

from random import Random

import numpy as np

from cardproof.core.shortcuts import Answers, Shortcuts
from cardproof.games.tower_siege.conversion import state_of, switches_of
from cardproof_engine.tower_siege import Match
from cardproof_engine.tower_siege import shortcuts as cuts
from cardproof_engine.tower_siege.heuristic import A_STALL
from cardproof_engine.tower_siege.oracle.verdicts import Games, verdicts_of
from cardproof_engine.tower_siege.position import new_game
from cardproof_engine.tower_siege.search import EXHAUSTED, FULL, REACHED
from cardproof_engine.tower_siege.solver import ANYONE_WINS
from cardproof_engine.tower_siege.state import SETTINGS, SWITCH_NAMES
from cardproof_spec import tower_siege as spec
from cardproof_spec.tower_siege.state import State

_DEALS_IN_A_JOB = 12_000  # of which about half are decided within these limits
_NODES_LOG2, _NODES_LOG2_WHEN_OFF = 7, 9


def _tiny_games(draw: np.random.Generator, count: int) -> Games:
    """Each is a variant or any mix of switches, with few cards to spare."""
    games = draw.choice(np.array([new_game(switches_of(rules)) for rules in spec.VARIANTS.values()]), count)
    choices = {name: len(values) for name, values in SETTINGS.items()}
    for name, settings in (choices | {"assault_ends_turn": 2, "rotate_start": 2}).items():
        games[name][::2] = draw.integers(0, settings, count)[::2]
    sizes = {"players": (2, 2, 3, 4), "hand_size": (1, 2), "lines": (1, 2, 3), "line_length": (1, 2, 2, 3, 3)}
    for name, values in sizes.items():
        games[name] = draw.choice(values, count)
    in_hands = games["players"] * games["hand_size"]
    dealt = in_hands + games["lines"] * games["line_length"]
    games["ranks"] = (dealt + 3) // 4 + draw.integers(0, 2, count)

    # A quarter of the deals have a whole rank in the lines, which is what freezes it.
    numbers, ranks = np.arange(4 * games["ranks"].max()), games["ranks"][:, None]
    in_lines = (in_hands[:, None] <= numbers) & (numbers < dealt[:, None])
    in_rank = (numbers // 4 == draw.integers(0, ranks)) & (draw.random(ranks.shape) < 0.25)
    places, cards = (
        np.argsort(draw.random(first.shape) - first + (numbers >= 4 * ranks)) for first in (in_lines, in_rank)
    )
    np.put_along_axis(games["order"], places, cards, axis=1)
    return games


class _Deals:
    """Whether a goal can be reached: a win of one seat, a win of anyone, or a stall."""

    groups = (cuts.LOCKED_TABLES | cuts.BURIED_CARDS, cuts.EQUAL_SUITS | cuts.EQUAL_DRAWS)

    def __init__(self, rng: Random) -> None:
        draw = np.random.default_rng(rng.getrandbits(64))
        self._games = games = _tiny_games(draw, _DEALS_IN_A_JOB)
        seats = 1 << draw.integers(0, games["players"])
        self._goals = np.choose(draw.integers(0, 4, len(games)), [seats, seats, ANYONE_WINS, A_STALL])
        self._usual, self._nodes = verdicts_of(games, self._goals, 0, _NODES_LOG2)

    def solve(self, off: int) -> Answers:
        """A shortcut only discards positions, so a goal that was reached needs no second search."""
        verdicts, nodes, again = self._usual.copy(), self._nodes, self._usual == EXHAUSTED
        if off:
            games, goals = self._games[again], self._goals[again]
            verdicts[again], nodes = verdicts_of(games, goals, off, _NODES_LOG2_WHEN_OFF)
        return Answers(1 * (verdicts == REACHED), 1 * (verdicts != FULL), nodes)

    def describe(self, index: int, bit: int, word: int) -> tuple[State, str]:
        game, goal = self._games[index], int(self._goals[index])
        switches = {name: int(game[name]) for name in SWITCH_NAMES}
        start = Match.dealt(switches, game["order"][: 4 * switches["ranks"]].tolist())
        aim = {A_STALL: "a stall", ANYONE_WINS: "a win"}.get(goal, f"a win of seat {goal.bit_length() - 1}")
        return state_of(start.position()), f"{'a' if word else 'no'} way to {aim}"


def _deals(rng: Random) -> list[_Deals]:
    return [_Deals(rng)]


SHORTCUTS = Shortcuts(cuts.SHORTCUTS, _deals)
CHECK = SHORTCUTS.check(jobs=3)
