"""The sequence-form linear program of Koller, Megiddo and von Stengel, solved by HiGHS.

A seat's sequence is its last action, or none. Its plan gives each sequence the probability that it makes all
the moves that lead there. Seat 0's plan is the solution, and seat 1's is the dual solution.
"""

import numpy as np
from scipy import sparse
from scipy.optimize import linprog

from cardproof.search.equilibrium.arrays import Floats, FormArrays, Integers

_NOISE = 1e-11  # a plan's entries below this are the solver's rounding
_TOLERANCES = {"primal_feasibility_tolerance": 1e-9, "dual_feasibility_tolerance": 1e-9}


class _Sequences:
    """One seat's, numbered from 1. Number 0 is the empty one."""

    def __init__(self, tree: FormArrays, seat: int) -> None:
        self.actions = np.flatnonzero(tree.set_seats[tree.set_of] == seat)
        self.count = len(self.actions) + 1
        is_own = tree.movers == seat
        self.at: Integers = np.where(is_own, np.searchsorted(self.actions, tree.actions) + 1, 0)  # by node
        for level in tree.levels:
            self.at[level] = np.where(is_own[level], self.at[level], self.at[tree.parents[level]])
        before = np.zeros(self.count, np.intp)
        before[self.at[is_own]] = self.at[tree.parents[is_own]]
        _, firsts, sets = np.unique(tree.set_of[self.actions], return_index=True, return_inverse=True)
        # Row 0 is the empty sequence. Each other row takes an information set's sequence from its actions.
        rows = np.concatenate([[0], sets + 1, np.arange(len(firsts)) + 1])
        columns = np.concatenate([np.arange(self.count), before[firsts + 1]])
        signs = np.concatenate([np.ones(self.count), -np.ones(len(firsts))])
        self.constraints = sparse.coo_array((signs, (rows, columns)))
        self.totals = np.eye(1, len(firsts) + 1)[0]


def equilibrium_strategy(tree: FormArrays, seconds: float) -> Floats | str:
    """The probability of each action, or why there is no solution."""
    ours, theirs = _Sequences(tree, 0), _Sequences(tree, 1)
    # The solver's tolerances are absolute, so the payoffs are brought to a standard size.
    weighted = tree.reach(tree.chances)[tree.leaves] * (tree.gains - np.median(tree.gains))
    places = theirs.at[tree.leaves], ours.at[tree.leaves]
    payoffs = sparse.csr_array((weighted, places), shape=(theirs.count, ours.count))
    payoffs /= abs(payoffs).max() or 1
    free = len(theirs.totals)  # variables for seat 0's gain at each of seat 1's information sets
    result = linprog(
        np.concatenate([np.zeros(ours.count), -theirs.totals]),
        A_ub=sparse.hstack([-payoffs, theirs.constraints.T]),
        b_ub=np.zeros(theirs.count),
        A_eq=sparse.hstack([ours.constraints, sparse.coo_array((len(ours.totals), free))]),
        b_eq=ours.totals,
        bounds=np.repeat([[0, np.inf], [-np.inf, np.inf]], [ours.count, free], axis=0),
        options={"time_limit": seconds, **_TOLERANCES},
    )
    if result.status == 1:
        return f"the linear program was not solved within {seconds:g} s; raise --timeout"
    if not result.success:
        return f"the linear program could not be solved ({result.message})"
    plans = np.zeros(len(tree.set_of))
    plans[ours.actions], plans[theirs.actions] = result.x[1 : ours.count], -result.ineqlin.marginals[1:]
    plans[plans < _NOISE] = 0
    plans[np.bincount(tree.set_of, plans)[tree.set_of] == 0] = 1  # the seat never gets there
    return np.asarray(plans / np.bincount(tree.set_of, plans)[tree.set_of], np.float64)
