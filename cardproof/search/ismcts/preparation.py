"""Prepares the `search` policy for a game: its budget, and what it learns before play begins."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from statistics import fmean
from typing import Generic, TypeVar

from cardproof.core.parts import M, S
from cardproof.search.ismcts.policy import POINT, Model
from cardproof.search.ismcts.repair import extended
from cardproof.search.ismcts.risks import learnt_risks
from cardproof.search.ismcts.search import best_move
from cardproof.search.ismcts.training import RandomGame, random_game, trained, work_of
from cardproof.search.ismcts.tree import SeatTree
from cardproof.search.runner import Fallback, Runner

T = TypeVar("T")

ALGORITHMS = best_move, extended, trained, learnt_risks, random_game, work_of

_SURVEYED, _COMPARED = 40, 2  # random games; and those that both Python and compiled code play
_FEWEST_STEPS, _MOST_STEPS = 300, 1000  # after which a playout is cut off
_BUDGETS = (1000, 700, 500, 300, 200, 150, 100, 70, 50, 30, 20, 10)
_MICROSECONDS = 120_000  # for a move, by a model of the cost that gives the same budget on any machine
_TRIAL_BUDGET = 20  # whose policy shows how long good games are


def _training(playouts: int) -> int:
    """The deals of self-play, and the states tried for risks. A small budget is meant to start at once."""
    return min(8 * playouts**2, 300 * playouts, 40_000)


def _sign(games: Sequence[RandomGame]) -> int:
    """A file does not say whether its scores are points or penalties, but its winners may show it."""
    ends = [(each.winners or (), each.scores) for each in games if each.scores]
    leads = [scores[seat] - fmean(scores) for winners, scores in ends for seat in winners]
    if any(leads):
        return -1 if fmean(leads) < 0 else 1
    won, lost = (
        [fmean(scores) for winners, scores in ends if bool(winners) is each] for each in (True, False)
    )
    return -1 if won and lost and fmean(won) < fmean(lost) else 1


def _untrained(games: Sequence[RandomGame]) -> Model:
    sign, scores = _sign(games), [fmean(each.scores) for each in games if each.scores]
    longest = max((each.steps for each in games if each.winners is not None), default=0)
    return Model(
        weights=(),
        risks={},
        paths=(),
        most_steps=max(_FEWEST_STEPS, min(2 * longest, _MOST_STEPS)),
        cut_off=round(sign * POINT * fmean(scores or [0])),
        sign=sign,
        spread=POINT,
    )


class Prepared(Generic[S, M]):
    """`runner` has the `ALGORITHMS`, on a tree that behaves as `tree` does."""

    def __init__(self, tree: SeatTree[S, M], runner: Runner, rules: object, playouts: int | None) -> None:
        self._tree, self._runner, self._rules = tree, runner, rules
        self._compare()
        games = [self.run(random_game, number, _MOST_STEPS, False) for number in range(_SURVEYED)]
        untrained = _untrained(games)
        self.playouts = playouts or self._budget(games, untrained)
        self.model = self._trained(untrained, self.playouts)
        self.given = tuple(self.model)  # compiled code knows only the classes that it has met
        runner.hold(self.given)

    def run(self, algorithm: Callable[..., T], *arguments: object) -> T:
        try:
            return self._runner.run(algorithm, self._rules, *arguments)
        except Fallback:
            return algorithm(self._tree, *arguments)
        finally:
            self._runner.forget(returns_memory=algorithm is learnt_risks)

    def _compare(self) -> None:
        """Compiled code must see in a game just what a player will be shown."""
        with suppress(Fallback):
            for number in range(_COMPARED):
                compiled = self._runner.run(random_game, self._rules, number, 100, True)
                if compiled.digest != random_game(self._tree, number, 100, True).digest:
                    self._runner.discredit("what a seat sees")

    def _budget(self, games: Sequence[RandomGame], untrained: Model) -> int:
        """Compiled, the memory that a game uses stands for the work of the rules."""
        runner, cost = self._runner, fmean(100 * each.steps + 30 * each.listed for each in games)
        if runner.is_compiled and not (runner.is_discredited or runner.fallbacks):
            steps, memory = self.run(work_of, tuple(self._trained(untrained, _TRIAL_BUDGET)), _SURVEYED)
            cost = (steps + memory / 2500) / _SURVEYED
        return next((each for each in _BUDGETS if each * cost <= _MICROSECONDS), _BUDGETS[-1])

    def _trained(self, model: Model, playouts: int) -> Model:
        risks = self.run(learnt_risks, _training(playouts))
        model = model._replace(risks=risks, paths=sorted({path for own, _ in risks.values() for path in own}))
        weights, spread = self.run(trained, tuple(model), _training(playouts))
        return model._replace(weights=tuple(weights), spread=spread)
