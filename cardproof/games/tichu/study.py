"""The study of Tichu: the passing convention, and Tichu Chaos."""

from collections.abc import Iterator
from functools import partial
from itertools import product
from typing import TypedDict

from cardproof.base.figures import Definitions, Figure, Plot, Table
from cardproof.base.intervals import Estimate
from cardproof.base.text import count
from cardproof.games.tichu import chaos_study, passing_study
from cardproof.games.tichu.chaos_study import ChaosRow
from cardproof.games.tichu.glossary import POLICIES, RULES, STUDY
from cardproof.games.tichu.passing_study import PassingRow
from cardproof.tools.study.glossary import ESTIMATES
from cardproof.tools.study.plan import Study, Totals
from cardproof.workers.tasks import Task

METHOD = 1  # part of a checkpoint's identity: raise it when a seed's counts change
_SPARE = {"lone": "all give lone cards before others", "any": "all may give any suited card"}
_MEASURES = {"bombs": "bombs", "pairs": "ranks held twice or more", "given_a_pair": "given two of a rank"}


class TichuResult(TypedDict):
    deals: int
    games: int
    round_limit: int
    rows: list[PassingRow | ChaosRow]


def planned(deals: int, games: int | None, rounds: int) -> Study[TichuResult]:
    played = games or -(-deals // 10)
    setups = {
        f"{variant} {policy}": (variant, policy)
        for policy, variant in product(chaos_study.POLICIES, ("standard", "chaos"))
    }
    tasks = [Task("passing", passing_study.count_deals, deals, 10_000, passing_study.audit_deals)]
    audit = partial(chaos_study.audit_games, rounds)
    tasks += [
        Task(key, partial(chaos_study.count_games, *setup, rounds), played, 1000, audit)
        for key, setup in setups.items()
    ]

    def summarise(counts: Totals) -> TichuResult:
        rows: list[PassingRow | ChaosRow] = [*passing_study.rows_of(counts["passing"], deals)]
        rows += [chaos_study.row_of(*setup, counts[key], played, rounds) for key, setup in setups.items()]
        return {"deals": deals, "games": played, "round_limit": rounds, "rows": rows}

    return Study("tichu", {"method": METHOD, "rounds": rounds}, tasks, summarise, figures)


def _plain(estimate: Estimate | None) -> str:
    return estimate.plain() if estimate else "-"


def figures(result: TichuResult, seed: int) -> Iterator[Figure]:
    passing = [row for row in result["rows"] if row["study"] == "passing"]
    chaos = [row for row in result["rows"] if row["study"] == "chaos"]
    yield f"The passing convention: {count(result['deals'], 'deal')}, seed {seed}, 95% intervals."
    spared: dict[str, dict[str, Estimate | None]] = {}
    for r in passing:
        spared.setdefault(_MEASURES[r["measure"]], {})[f"{r['spare']} cards spare"] = r["spared"]
    yield Plot("How the convention weakens the opponents' hands", "in 1000 deals", spared, in_percent=False)
    swings = {f"{r['variant']}, {r['policy']} play": {"swing": r["swing"]} for r in chaos}
    yield Plot("The swing of a round", "points", swings, in_percent=False, rows_are="variant and policy")
    for spare, heading in _SPARE.items():
        yield f"If {heading}, the two opponents have, in 1000 deals:"
        yield Table(
            ["", "two lowest at random", "convention", "spared"],
            [
                [_MEASURES[r["measure"]], *map(_plain, (r["lowest"], r["convention"], r["spared"]))]
                for r in passing
                if r["spare"] == spare
            ],
        )
    limit = count(result["round_limit"], "round")
    yield f"Tichu Chaos: {count(result['games'], 'game')} a row, each cut off after {limit}."
    yield Table(
        ["policy", "variant", "swing of a round", "swing 300 to 500", "games that end", "rounds, if it ends"],
        [
            [
                r["policy"],
                r["variant"],
                _plain(r["swing"]),
                r["swing_300_to_500"].percent(),
                r["ended"].percent(),
                _plain(r["rounds_to_end"]),
            ]
            for r in chaos
        ],
        naming=2,
    )
    yield Definitions(ESTIMATES | POLICIES | RULES | STUDY)
    yield (
        "Every seat plays the policy, and calls only when forced. The plain policy leads its longest play, "
        "covers as low as it can, and makes way for a partner who has called."
    )
