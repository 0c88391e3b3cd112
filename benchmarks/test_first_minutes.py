"""The wait for a first result, beside an earlier cardproof. Each command runs once, by the wall clock."""

import os
import subprocess
import sys
from time import perf_counter

from benchmarks.racing import Race

BOARD = ["-c", "from cardproof.tichu import Board; Board(seed=1).legal_moves"]
VERIFY = ["-m", "cardproof", "verify", "--seed", "1"]


def compare(race, report, work, arguments, target, earlier_checkout, folder):
    """Each checkout has its own cache in the folder."""
    seconds, processor = [], []
    for name, variables in (("ours", os.environ), ("earlier", earlier_checkout)):
        variables = variables | {"CARDPROOF_CACHE_DIR": str(folder / name)}
        started, used = perf_counter(), sum(os.times()[2:4])
        subprocess.run(
            [sys.executable, *arguments], env=variables, cwd=folder, check=True, capture_output=True
        )
        seconds.append(perf_counter() - started)
        processor.append(sum(os.times()[2:4]) - used)
    Race(race.rows, [], 1)(work, lambda: seconds[0], "The earlier checkout", lambda: seconds[1], target)
    report(
        f"{work}: {processor[0]:.1f} s of processor time, and {processor[1]:.1f} s in the earlier checkout"
    )


def test_the_first_legal_moves(race, report, earlier_checkout, tmp_path):
    work = "First `Board(seed=1).legal_moves`"
    compare(race, report, f"{work}, empty cache", BOARD, "4", earlier_checkout, tmp_path)
    compare(race, report, f"{work}, compiled", BOARD, "1", earlier_checkout, tmp_path)


def test_verify(race, report, earlier_checkout, tmp_path):
    compare(race, report, "`verify`, empty cache", VERIFY, "2", earlier_checkout, tmp_path)
    compare(race, report, "`verify`, compiled", VERIFY, "1", earlier_checkout, tmp_path)
