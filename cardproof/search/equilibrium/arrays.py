"""An extensive form as NumPy arrays, to be traversed a level at a time."""

import numpy as np
from numpy.typing import NDArray

from cardproof.search.equilibrium.extensive_form import ExtensiveForm
from cardproof.search.equilibrium.payoffs import Payoff

Floats = NDArray[np.float64]
Integers = NDArray[np.intp]


class FormArrays:
    """A seat sees every step, so all the nodes of an information set are on one level."""

    def __init__(self, form: ExtensiveForm, payoff: Payoff) -> None:
        self.parents, self.actions = np.array(form.parents, np.intp), np.array(form.actions, np.intp)
        self.chances = np.array(form.chances, np.float64)
        depths = np.array(form.depths)
        # The nodes of each level below the root.
        self.levels = np.split(np.argsort(depths, kind="stable"), np.cumsum(np.bincount(depths))[:-1])[1:]
        self.leaves = np.array(list(form.leaves), np.intp)
        gains = {ending: payoff.sign * payoff.of(ending) for ending in set(form.leaves.values())}
        self.gains = np.array([gains[ending] for ending in form.leaves.values()], np.float64)  # seat 0's
        sizes = np.array([len(each.moves) for each in form.sets.values()], np.intp)
        self.set_of = np.repeat(np.arange(len(sizes)), sizes)  # by action
        self.set_seats = np.array([each.seat for each in form.sets.values()], np.intp)
        self.movers = np.append(self.set_seats[self.set_of], -1)[self.actions]  # by node; -1 for chance

    def reach(self, factors: Floats) -> Floats:
        """For each node, the product of the factors of the nodes on the way to it."""
        found = factors.copy()
        for level in self.levels:
            found[level] *= found[self.parents[level]]
        return found

    def typical_stake(self) -> float:
        """A scale for the gains, which a rare jackpot does not inflate."""
        weights = self.reach(self.chances)[self.leaves]
        return float(np.average(np.abs(self.gains - np.median(self.gains)), weights=weights))

    def by_node(self, strategy: Floats) -> Floats:
        """The probability of the action that leads to each node, or 1 if there is none."""
        return np.append(strategy, 1.0)[self.actions]
