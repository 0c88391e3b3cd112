"""A deal of a long `study` of a user's game, beside a bare random game as `cardproof bench` times it."""

from itertools import count

import pytest

from benchmarks.racing import cost_of
from benchmarks.ratios.test_8_own_games import compiled
from cardproof.games import find_entry
from cardproof.tools.study import wins
from cardproof.tools.study.match import MatchOptions
from cardproof.tools.study.sides import Side
from tests.tables import ROOT

KUHN = "tests/releases/0.1.0-5513a3e/inputs/kuhn.py"


@pytest.mark.parametrize(
    ("file", "deals", "target"), [("examples/hearts.py", 20_000, "0.5"), (KUHN, 200_000, "0.2")]
)
def test_beside_bench(race, report, file, deals, target):
    entry, seeds = find_entry(str(ROOT / file)), count()
    sides = [Side.of(entry.space, entry.game.rules())]
    [task] = wins.planned(sides, entry.match(sides, MatchOptions())).tasks

    def piece():
        return task.work(next(seeds), deals, 2 * deals)["0 end finished"]

    work, bench = f"A deal of a study of `{entry.game.name}.py`", compiled(entry.game, deals, report)
    race(work, cost_of(piece), "A game of `bench`", bench, target)


def test_a_house_rule_beside_python(race):
    entry, numbers = find_entry(str(ROOT / "examples/house/phoenix_bombs.py")), count(0, 500)
    match = entry.match(
        [Side.of(each.space, each.game.rules()) for each in (entry, entry.original)], MatchOptions()
    )

    def deals(compiles, number):
        start = next(numbers)
        return len(next(match.play(compiles, 0, start, start + number))[0].games)

    compiled, plain = cost_of(lambda: deals(True, 500)), cost_of(lambda: deals(False, 20))
    race("A deal of a study of `phoenix_bombs.py`", compiled, "The spec in Python", plain, "10")
