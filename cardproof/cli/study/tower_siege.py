"""`cardproof study tower-siege`."""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import fields, replace
from functools import partial
from typing import Annotated, Any

import typer

from cardproof.cli.compiling import load_engine
from cardproof.cli.options import (
    Cluster,
    Deals,
    Html,
    JobsOnAllCores,
    Json,
    Players,
    Seed,
    Settings,
    Variant,
    rules_from,
)
from cardproof.cli.study.common import CheckpointFile, Output, Study, run_study, study_workers
from cardproof.games import GAMES
from cardproof.games.tower_siege.plots import plots
from cardproof.studies.exhibits import Exhibit, Table
from cardproof.studies.tasks import Task
from cardproof_spec import tower_siege as spec
from cardproof_spec.switches import write_rules
from cardproof_spec.text import choose

METHOD = 1  # raised whenever the same seed would give other counts, so that old checkpoints are not mixed in
NODES, TURNS = 300_000, 200


def command(
    deals: Deals = 1000,
    variant: Variant = None,
    players: Players = None,
    settings: Settings = None,
    nodes: Annotated[
        int, typer.Option(min=1, max=10**7, metavar="N", help="Then a deal is undecided.")
    ] = NODES,
    turns: Annotated[
        int, typer.Option(min=1, max=10**5, metavar="N", help="Then a game is cut off.")
    ] = TURNS,
    seed: Seed = 0,
    jobs: JobsOnAllCores = None,
    cluster: Cluster = None,
    output: Output = None,
    checkpoint: CheckpointFile = None,
    html: Html = None,
    as_json: Json = False,
) -> None:
    """Dead deals, and how three policies fare. By default for every variant and number of players.

    Example: cardproof study tower-siege --variant original --deals 20000 --output original.csv
    """
    workers = study_workers(jobs, cluster)
    study = planned(deals, variant, players, settings, nodes, turns)
    run_study(study, seed, workers, output, checkpoint, as_json, html)


def planned(
    deals: int,
    variant: str | None = None,
    players: int | None = None,
    settings: list[str] | None = None,
    nodes: int = NODES,
    turns: int = TURNS,
) -> Study:
    game = GAMES[spec.NAME]
    names = (
        list(spec.VARIANTS) if variant is None else [choose(variant, spec.VARIANTS, "tower-siege variant")]
    )
    fixed = players is not None or any("player" in setting.lower() for setting in settings or ())
    setups = {
        f"{name} {rules.players}": (name, rules)
        for name in names
        for rules in (
            rules_from(game, name, settings, count) for count in ([players] if fixed else (2, 3, 4))
        )
    }
    load_engine(game)
    from cardproof.games.tower_siege.findings import contenders, findings, unluckiest_seats
    from cardproof.games.tower_siege.study import audit_deals, count_deals, row_of

    def summarise(counts: Mapping[str, Counter[str]]) -> dict[str, Any]:
        rows = [row_of(_label(name, rules), rules, counts[key]) for key, (name, rules) in setups.items()]
        limits = {"node_limit": nodes, "turn_limit": turns, "settings": settings or []}
        scores = unluckiest_seats(rows)
        choice = {"unluckiest_seat": scores, "contenders": contenders(scores)}
        return {"deals": deals, **limits, "rows": rows, "findings": findings(rows), **choice}

    tasks = [
        Task(
            key,
            partial(count_deals, rules, nodes, turns),
            deals,
            500,
            partial(audit_deals, rules.players, turns),
        )
        for key, (_, rules) in setups.items()
    ]
    rule_texts = [f"{key}: {write_rules(rules)}".strip(": ") for key, (_, rules) in setups.items()]
    identity = {"game": spec.NAME, "method": METHOD, "rules": rule_texts, "nodes": nodes, "turns": turns}
    return Study(identity, tasks, summarise, _exhibits)


def _label(variant: str, rules: spec.Rules) -> str:
    """A changed game does not go by the variant's bare name, so no finding about the variant takes it in."""
    preset = replace(spec.VARIANTS[variant], players=rules.players)
    values = {field.name: getattr(rules, field.name) for field in fields(rules)}
    changes = [
        f"{name}={('off', 'on')[value] if isinstance(value, bool) else value}"
        for name, value in values.items()
        if value != getattr(preset, name)
    ]
    return " + ".join([variant, *changes])


def _exhibits(result: Mapping[str, Any]) -> Iterator[Exhibit]:
    rows = result["rows"]
    yield f"{result['deals']:,} deals for each row, seed {result['seed']}, with 95% intervals."
    yield Table(
        ["variant", "players", "dead", "undecided", "locked from the start"],
        [
            [
                r["variant"],
                r["players"],
                r["dead_share"].percent(2),
                r["undecided"],
                r["locked_at_start"].percent(2),
            ]
            for r in rows
        ],
    )
    for policy in rows[0]["policies"]:
        yield f"Every seat plays {policy}, for at most {result['turn_limit']} turns:"
        yield Table(
            [
                "variant",
                "players",
                "won",
                "stalled",
                "cut off",
                "turns to win",
                "each seat's share of the wins",
            ],
            [[row["variant"], row["players"], *_cells(row["policies"][policy])] for row in rows],
        )
    yield from result["findings"]
    yield from plots(rows)


def _cells(games: Mapping[str, Any]) -> list[str]:
    length = games["turns_to_win"].plain() if games["turns_to_win"] else "-"
    seats = "  ".join(seat.percent(0) for seat in games["seat_shares"] or ()) or "-"
    return [*(games[ending].percent() for ending in ("won", "stalled", "cut_off")), length, seats]
