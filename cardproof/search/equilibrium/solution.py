"""Solving a game for two, and checking the result."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from time import perf_counter
from typing import NamedTuple

from cardproof.base.memory import MemoryLimit, OutOfMemory
from cardproof.search.equilibrium.extensive_form import (
    MOST_STATES,
    Expander,
    ExtensiveForm,
    FormBuilder,
    FormNode,
)
from cardproof.search.equilibrium.payoffs import Payoff, payoff_of
from cardproof.search.runner import MEMORY
from cardproof.search.space import SomeSpace
from cardproof_spec.errors import BadInput

SECONDS = 600.0  # for the linear program, by default
_EXACT = 1e-7  # an exploitability below this share of a typical stake is rounding


class Unsolved(Exception):
    pass


class EquilibriumLimits(NamedTuple):
    states: int = MOST_STATES
    memory: int = MEMORY
    seconds: float = SECONDS


@dataclass(frozen=True)
class Equilibrium:
    expander: Expander[FormNode]
    form: ExtensiveForm
    payoff: Payoff
    strategy: Sequence[float]  # the probability of each action
    value: float  # seat 0's payoff if both seats play the strategy
    bounds: tuple[float, float]  # of the game's true value, from the two best responses
    is_exact: bool
    seconds: float

    @property
    def exploitability(self) -> float:
        """What a best response gains, on average over the two seats."""
        return (self.bounds[1] - self.bounds[0]) / 2


def solve_equilibrium(
    space: SomeSpace, rules: object, payoff_name: str | None = None, limits: EquilibriumLimits | None = None
) -> Equilibrium:
    started, limits = perf_counter(), limits or EquilibriumLimits()
    if (players := len(space.seats(rules))) != 2:
        raise BadInput(f"an equilibrium is solved only for two players, and {space.game.name} has {players}")
    expander, memory = space.expander(rules, limits.states), MemoryLimit(limits.memory)
    builder = FormBuilder(expander, partial(payoff_of, payoff_name), memory)
    try:
        with space.limited(memory):
            form = builder.build()
    except OutOfMemory:
        raise BadInput("the game is too large to solve: its tree does not fit within --memory") from None
    payoff, seconds = payoff_of(payoff_name, builder.endings), perf_counter() - started

    from cardproof.search.equilibrium.arrays import FormArrays
    from cardproof.search.equilibrium.best_response import best_response_gain, expected_gain
    from cardproof.search.equilibrium.linear_program import equilibrium_strategy

    started, tree = perf_counter(), FormArrays(form, payoff)
    if isinstance(strategy := equilibrium_strategy(tree, limits.seconds), str):
        raise Unsolved(strategy)
    low, high = sorted(payoff.sign * best_response_gain(tree, strategy, seat) + 0.0 for seat in (0, 1))
    value = payoff.sign * expected_gain(tree, strategy) + 0.0
    is_exact = high - low <= _EXACT * tree.typical_stake() + 1e-12 * abs(value)
    seconds += perf_counter() - started
    return Equilibrium(expander, form, payoff, strategy.tolist(), value, (low, high), is_exact, seconds)
