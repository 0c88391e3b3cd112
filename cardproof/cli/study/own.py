"""`cardproof study FILE.py`, and the same for a game that a package adds."""

import hashlib
from collections.abc import Iterator, Mapping
from dataclasses import fields
from functools import partial
from math import floor, log10
from typing import Annotated, Any

import typer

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
    refuse_clashes,
    rules_from,
    setting_name,
)
from cardproof.cli.output import count
from cardproof.cli.study import common
from cardproof.games import Entry
from cardproof.studies.exhibits import Exhibit, Plot, Table
from cardproof.studies.intervals import Estimate
from cardproof_spec.errors import BadInput
from cardproof_spec.text import tidy, within

Against = Annotated[
    list[str] | None,
    typer.Option(metavar="NAME=VALUE", help="Also play each deal with this setting, or under this variant."),
]
Policy = Annotated[
    str | None, typer.Option(metavar="NAME", help="NAME(state, moves, rng) picks the moves, not chance.")
]
_LABELS = {"shared": "the win is shared", "nobody": "nobody wins", "moves": "moves in a game"}
_SELDOM = ("shared", "nobody", "unfinished")  # left out of the table where they never happen


def other_games(
    context: typer.Context,
    deals: Deals = 1000,
    seed: Seed = 0,
    against: Against = None,
    policy: Policy = None,
    variant: Variant = None,
    settings: Settings = None,
    players: Players = None,
    jobs: JobsOnAllCores = None,
    cluster: Cluster = None,
    output: common.Output = None,
    checkpoint: common.CheckpointFile = None,
    html: Html = None,
    as_json: Json = False,
) -> None:
    """Measure wins by seat and the length of your own game.

    Example: cardproof study examples/bum_game.py --policy thrifty --against tribute=0
    """
    from cardproof.own import study
    from cardproof.own.entry import find_own
    from cardproof.own.settings import write_settings

    entry = find_own(context.info_name or "", "study")
    game, sides = entry.own.game, [rules_from(entry, variant, settings, players)]
    if against:
        flags = [*(settings or ()), *([] if players is None else [f"players={players}"])]
        with within("--against"):
            sides.append(_other_side(entry, sides[0], flags, against))
    about = {
        "rules": write_settings(sides[0]),
        "against": write_settings(sides[1]) if against else None,
        "policy": None if policy is None else game.adopt(policy, "state, moves, rng"),
        "same_deals": len({game.deck(rules) for rules in sides}) == 1,
    }
    code = hashlib.sha256(game.code().encode(errors="replace")).hexdigest()
    summarise = partial(study.summarise, sides, deals)
    planned = common.Study(
        {"game": entry.name, "method": 1, "code": code, **about},
        [study.task(entry, sides, policy, deals)],
        lambda counts: {**about, **summarise(counts)},
        _exhibits,
    )
    workers = common.study_workers(jobs, cluster)
    common.run_study(planned, seed, workers, output, checkpoint, as_json, html)


def _other_side(game: Entry, rules: object, flags: list[str], against: list[str]) -> object:
    """A variant takes the place of --variant. The other flags hold for it too, where it sets nothing."""
    variants = game.spec.VARIANTS
    named = list(dict.fromkeys(tidy(text) for text in against if tidy(text) in variants))
    settings = [text for text in against if tidy(text) not in variants]
    if len(named) > 1:
        raise BadInput(f"a study has two sides, so name one variant, not {' and '.join(named)}")
    refuse_clashes(settings)
    if not named:
        return game.amend(rules, settings)
    variant, default = variants[named[0]], game.rules()
    own = {
        setting_name(f.name) for f in fields(variant) if getattr(variant, f.name) != getattr(default, f.name)
    }
    return game.amend(variant, [*(flag for flag in flags if setting_name(flag) not in own), *settings])


def _exhibits(result: Mapping[str, Any]) -> Iterator[Exhibit]:
    play = f"play by {result['policy']}()" if result["policy"] else "random play"
    yield (
        f"{result['game']}: {play} on {count(result['deals'], 'deal')} with seed {result['seed']}. "
        "Intervals are 95%."
    )
    yield f"{'A' if result['against'] else 'rules'}: {result['rules']}"
    if result["against"]:
        yield f"B: {result['against']}"
    if not result["same_deals"]:
        yield "The two decks differ, so the deals do too."
    columns = {"estimate": "A", "against": "B", "change": "B - A"} if result["against"] else {"estimate": ""}
    rows = [
        (_LABELS.get(name, name), *(_cell(name, column, row[column]) for column in columns))
        for row in result["rows"]
        if (name := row["measure"]) not in _SELDOM or any(row[c] and row[c].value for c in columns)
    ]
    yield Table(("", *columns.values()), rows)
    sides = {"A": "estimate", "B": "against"} if result["against"] else {"wins": "estimate"}
    wins = {
        row["measure"]: {side: row[column] for side, column in sides.items()}
        for row in result["rows"]
        if row["measure"].startswith("seat")
    }
    yield Plot("Wins by seat", "share of the deals", wins)


def _cell(measure: str, column: str, estimate: Estimate | None) -> str:
    if estimate is None:
        return "-"
    if column != "change":
        return estimate.plain() if measure == "moves" else estimate.percent()
    scale, unit = (1, "") if measure == "moves" else (100, "%")
    value, low, high = (scale * number for number in (estimate.value, estimate.low, estimate.high))
    digits = max(1, -floor(log10((high - low) / 2)))  # enough for the interval to show its width
    return f"{value:+.{digits}f}{unit} ({low:+.{digits}f} to {high:+.{digits}f})"
