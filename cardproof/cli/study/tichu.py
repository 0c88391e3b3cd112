"""`cardproof study tichu`."""

from collections import Counter
from collections.abc import Iterator, Mapping
from functools import partial
from itertools import product
from typing import TYPE_CHECKING, Annotated, Any

import typer

from cardproof.cli.compiling import load_engine
from cardproof.cli.options import Cluster, Deals, Html, JobsOnAllCores, Json, Seed
from cardproof.cli.output import count
from cardproof.cli.study.common import CheckpointFile, Output, Study, run_study, study_workers
from cardproof.games import GAMES
from cardproof.studies.exhibits import Exhibit, Plot, Table
from cardproof.studies.tasks import Task

if TYPE_CHECKING:
    from cardproof.studies.intervals import Estimate

METHOD = 1  # part of a checkpoint's identity: raise it when a seed's counts change
_SPARE = {"lone": "all give lone cards before others", "any": "all may give any suited card"}
_MEASURES = {"bombs": "bombs", "pairs": "ranks held twice or more", "given_a_pair": "given two of a rank"}


def command(
    deals: Deals = 50_000,
    games: Annotated[
        int | None,
        typer.Option(
            min=1, max=10**9, metavar="N", help="For each Chaos row; by default a tenth of the deals."
        ),
    ] = None,
    rounds: Annotated[
        int, typer.Option(min=1, max=10_000, metavar="N", help="Then a game is cut off.")
    ] = 100,
    seed: Seed = 0,
    jobs: JobsOnAllCores = None,
    cluster: Cluster = None,
    output: Output = None,
    checkpoint: CheckpointFile = None,
    html: Html = None,
    as_json: Json = False,
) -> None:
    """What the passing convention spares the opponents, and what Tichu Chaos does to a game.

    Example: cardproof study tichu --deals 1000000 --output tichu.csv
    """
    workers = study_workers(jobs, cluster)
    load_engine(GAMES["tichu"])
    from cardproof.games.tichu import chaos_study, passing_study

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

    def summarise(counts: Mapping[str, Counter[str]]) -> dict[str, Any]:
        rows = passing_study.rows_of(counts["passing"], deals)
        rows += [chaos_study.row_of(*setup, counts[key], played) for key, setup in setups.items()]
        return {"deals": deals, "games": played, "round_limit": rounds, "rows": rows}

    identity = {"game": "tichu", "method": METHOD, "rounds": rounds}
    run_study(Study(identity, tasks, summarise, _exhibits), seed, workers, output, checkpoint, as_json, html)


def _plain(estimate: "Estimate | None") -> str:
    return estimate.plain() if estimate else "-"


def _exhibits(result: Mapping[str, Any]) -> Iterator[Exhibit]:
    passing, chaos = ([r for r in result["rows"] if r["study"] == name] for name in ("passing", "chaos"))
    yield f"The passing convention: {count(result['deals'], 'deal')}, seed {result['seed']}, 95% intervals."
    spared: dict[str, dict[str, Any]] = {}
    for r in passing:
        spared.setdefault(_MEASURES[r["measure"]], {})[f"{r['spare']} cards spare"] = r["spared"]
    yield Plot("What the convention spares the opponents", "in 1000 deals", spared, in_percent=False)
    swings = {f"{r['variant']}, {r['policy']} play": {"swing": r["swing"]} for r in chaos}
    yield Plot("The swing of a round", "points", swings, in_percent=False)
    for spare, heading in _SPARE.items():
        yield f"If {heading}, the two opponents have, in 1000 deals:"
        yield Table(
            ["", "two lowest at random", "convention", "spared"],
            [
                [_MEASURES[r["measure"]], *(_plain(r[way]) for way in ("lowest", "convention", "spared"))]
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
    )
    yield (
        "Every seat plays the policy, and calls only when forced. The plain policy leads its longest play, "
        "covers as low as it can, and makes way for a partner who has called."
    )
