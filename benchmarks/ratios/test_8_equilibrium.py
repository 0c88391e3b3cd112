"""An equilibrium of Leduc hold'em, from its rules in Python, beside OpenSpiel's CFR+ in C++."""

from time import process_time

import pytest

from benchmarks.racing import cost_of
from cardproof.games import find_entry
from cardproof.search.equilibrium.solution import solve_equilibrium
from tests.tables import ROOT

TARGET = 0.001  # of exploitability


def test_beside_cfr_plus(race, report):
    pyspiel = pytest.importorskip("pyspiel")
    entry, game = (
        find_entry(str(ROOT / "tests/search/equilibrium/games/leduc.py")),
        pyspiel.load_game("leduc_poker"),
    )

    def ours():
        """Builds the tree, solves it, and computes both best responses."""
        assert solve_equilibrium(entry.space, entry.game.rules()).exploitability < TARGET
        return 1

    def theirs():
        """Measuring the exploitability is not timed."""
        started = process_time()
        solver = pyspiel.CFRPlusSolver(game)
        for _ in range(iterations):
            solver.evaluate_and_update_policy()
        return process_time() - started

    counter, iterations = pyspiel.CFRPlusSolver(game), 0
    while not iterations or pyspiel.exploitability(game, counter.average_policy()) >= TARGET:
        for _ in range(5):
            counter.evaluate_and_update_policy()
        iterations += 5
    report(f"CFR+ needs {iterations} iterations on Leduc")
    race("Solving `leduc.py`", cost_of(ours), "OpenSpiel's CFR+", theirs, "10")
