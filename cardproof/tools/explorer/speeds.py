"""The report's plot of speed. The baselines are not shipped, so it reads what `make ratios` last wrote."""

from pathlib import Path
from statistics import median

import msgspec

from cardproof.base.figures import Figure, Plot
from cardproof.base.intervals import Estimate

FILE = Path(__file__).with_name("speeds.json")


class Ratios(msgspec.Struct):
    work: str
    baseline: str
    ratios: list[float]  # the baseline's time over ours, in each turn


class Speeds(msgspec.Struct):
    machine: str
    races: list[Ratios]


def speed_figures() -> list[Figure]:
    speeds = msgspec.json.decode(FILE.read_bytes(), type=Speeds)
    rows = {
        f"{race.work}, beside {race.baseline}": {
            "times as fast": Estimate(median(race.ratios), min(race.ratios), max(race.ratios))
        }
        for race in speeds.races
    }
    return [
        f"These were not measured for this page, but by “make ratios” on {speeds.machine}. "
        "The two sides take turns on one thread. A dot is the median ratio of their times, and its whisker "
        "runs from the lowest to the highest.",
        Plot(
            "The Tichu engine beside the baselines",
            "times as fast",
            rows,
            in_percent=False,
            logarithmic=True,
            line=("as fast as the baseline", 1),
            rows_are="work",
        ),
        "OpenSpiel and RLCard play Dou Dizhu, the nearest game that they have. The C yardstick is a plain "
        "move generator, whose rounds have tricks only. “cardproof bench” times your machine.",
    ]
