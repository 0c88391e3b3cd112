"""Judges a strategy by backward induction on the tree. It uses nothing of the solver's."""

import numpy as np

from cardproof.search.equilibrium.arrays import Floats, FormArrays


def expected_gain(tree: FormArrays, strategy: Floats) -> float:
    """Seat 0's. A strategy gives the probability of each action, for both seats."""
    return float(tree.reach(tree.chances * tree.by_node(strategy))[tree.leaves] @ tree.gains)


def best_response_gain(tree: FormArrays, strategy: Floats, seat: int) -> float:
    """What seat 0 gains if `seat` knows the strategy, and answers it as well as possible."""
    sign, is_own = 1 - 2 * seat, tree.movers == seat
    reach = tree.reach(tree.chances * np.where(is_own, 1.0, tree.by_node(strategy)))
    values = np.zeros(len(reach))  # weighted by `reach`, so a parent's is a plain sum
    values[tree.leaves] = sign * tree.gains * reach[tree.leaves]
    for level in reversed(tree.levels):
        own = level[is_own[level]]
        actions, action_of = np.unique(tree.actions[own], return_inverse=True)
        ranked = np.lexsort((-np.bincount(action_of, values[own]), tree.set_of[actions]))
        is_best = np.zeros(len(actions), bool)
        is_best[ranked[np.unique(tree.set_of[actions[ranked]], return_index=True)[1]]] = True
        values[own[~is_best[action_of]]] = 0
        np.add.at(values, tree.parents[level], values[level])
    return sign * float(values[0])
