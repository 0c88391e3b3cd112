"""Teech's solver on one thread. Each benchmark checks the work that it times, and none has a time limit."""

import resource
import subprocess
from time import process_time

from cardproof.games.teech.conversion import word_of
from cardproof.games.teech.odds import cost_of_all_deals
from cardproof_engine.teech.solver import Solver
from cardproof_spec.teech.notation import read_cards

BATCHES, BATCH = 4, 50


def childrens_time():
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def test_beside_the_cpp_yardstick(benchmark, build, report):
    """The two take turns on the same full deals, so that a drift in the machine's speed touches both."""
    program, solver, turns = build("teech_solve.cpp"), Solver(), []
    batch = 1 if benchmark.disabled else BATCH

    def one_turn_each():
        before = childrens_time()
        lines = subprocess.check_output([program, str(batch), str(len(turns) + 2)], text=True).splitlines()
        theirs = childrens_time() - before
        winners, *hands = zip(*map(str.split, lines), strict=True)
        deals = [[word_of(read_cards(hand)) for hand in deal] for deal in zip(*hands, strict=True)]
        started = process_time()
        found = [solver.leaders_win(*deal)[0] for deal in deals]
        turns.append((process_time() - started, theirs))
        assert len(found) == batch
        assert found == [winner == "leader" for winner in winners]

    benchmark.pedantic(one_turn_each, rounds=BATCHES)
    deals = batch * len(turns)
    ours, theirs = (sum(side) / deals for side in zip(*turns, strict=True))
    ratio = benchmark.extra_info["ratio"] = theirs / ours
    megabytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    days = cost_of_all_deals()["in_random_deals"] * ours / 86_400
    report(
        f"Teech: {ours * 1e3:,.0f} ms a deal against {theirs * 1e3:,.0f} in C++, {ratio:.1f} times as fast"
    )
    report(f"Teech: {deals} deals agree; peak memory {megabytes:.0f} MB; all deals in {days:.0f} core-days")
