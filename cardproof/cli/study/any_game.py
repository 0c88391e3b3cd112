"""`cardproof study FILE.py`, and `cardproof study GAME` with --against or --policy for a built-in game."""

from pathlib import Path
from typing import Annotated

import typer

from cardproof.base.values import fields_of
from cardproof.cli.checkpoint import CheckpointFile
from cardproof.cli.command import is_given, refuse_flags
from cardproof.cli.options import (
    Cluster,
    Html,
    JobsOnAllCores,
    Json,
    Players,
    Seed,
    Settings,
    Variant,
    refuse_clashes,
    setting_name,
    with_players,
)
from cardproof.cli.search_options import Memory, States, Using, compiles
from cardproof.cli.study.common import Output, run_study, study_workers
from cardproof.cli.study.sweep import swept_sides
from cardproof.core.game import SomeGame
from cardproof.entry import SomeEntry
from cardproof.games import find_entry
from cardproof.loaders.file.source import is_path
from cardproof.search.runner import MEMORY
from cardproof.search.searcher import Limits
from cardproof.tools.study import breakdown, sweep, winnable, wins
from cardproof.tools.study.match import MatchOptions
from cardproof.tools.study.sides import Side
from cardproof_spec.errors import BadInput
from cardproof_spec.text import choose, tidy, within

ORIGINAL = "original"
_OF_PLAY = ("against", "policy", "sweep", "breakdown")  # each asks for a study of wins
_SHARED = (*_OF_PLAY, "deals", "seed", "whole_games", "moves", "variant", "settings", "players")
_OF_EVERY_STUDY = ("jobs", "cluster", "output", "checkpoint", "html", "as_json")

Instead = Annotated[
    list[str] | None,
    typer.Option(
        "--against",
        metavar="NAME=VALUE",
        help="Run a comparison instead: play the same deals with this setting or variant too. Takes "
        "about a minute by default.",
    ),
]
Sweep = Annotated[
    str | None,
    typer.Option(
        metavar="NAME=A,B,C",
        help="Play the same deals with each of these values of a setting, or of `variant`, and compare the "
        "seats' chances.",
    ),
]
Breakdown = Annotated[
    bool,
    typer.Option(
        "--breakdown", help="Also show how a seat's result differs with each card and each kind of move."
    ),
]
WholeGames = Annotated[
    bool,
    typer.Option("--whole-games", help="In a study of wins, play whole games instead of one round."),
]
Policies = Annotated[
    list[str] | None,
    typer.Option(
        "--policy",
        metavar="[SEAT=]NAME",
        help="How to play: random, search, search:PLAYOUTS, equilibrium or BOT.py:NAME. Also greedy or "
        "keeper in Tower Siege, or a NAME(state, moves, rng) in your game's file. Repeatable.",
    ),
]
MostMoves = Annotated[
    int | None,
    typer.Option(
        min=1, max=10**6, metavar="N", help="In a study of wins, stop a game after this many moves."
    ),
]


def command(
    context: typer.Context,
    deals: Annotated[
        int | None,
        typer.Option(
            min=1,
            max=10**9,
            metavar="N",
            help="Number of deals. Default: 1,000, 100 with `search`, or about a minute's worth for a "
            "house rule.",
        ),
    ] = None,
    seed: Seed = 0,
    against: Annotated[
        list[str] | None,
        typer.Option(
            metavar="NAME=VALUE",
            help="Also play each deal with this setting, or under this variant. For a house rule the "
            f"default is '{ORIGINAL}', which leaves the rule out.",
        ),
    ] = None,
    sweep: Sweep = None,
    breakdown: Breakdown = False,
    policy: Policies = None,
    whole_games: WholeGames = False,
    moves: MostMoves = None,
    solve: Annotated[
        bool, typer.Option("--solve", help="Solve each deal with open cards instead of playing it.")
    ] = False,
    states: States = None,
    memory: Memory = MEMORY,
    using: Using = None,
    variant: Variant = None,
    settings: Settings = None,
    players: Players = None,
    jobs: JobsOnAllCores = None,
    cluster: Cluster = None,
    output: Output = None,
    checkpoint: CheckpointFile = None,
    html: Html = None,
    as_json: Json = False,
) -> None:
    """Measure wins, scores and length in a game file or house rule.

    A house rule is compared with the original rules.

    Example: cardproof study examples/bum_game.py --policy thrifty --against tribute=0
    """
    if solve:
        refuse_flags(
            context, "--solve tries every play", "policy", "whole_games", "moves", "sweep", "breakdown"
        )
    else:
        refuse_flags(context, "only --solve searches", "states", "memory")
    _study(context, find_entry(context.info_name or ""))


def studies_wins(context: typer.Context, name: str, *only_then: str) -> bool:
    """Runs the study of wins in place of a built-in game's own, if a flag asks for it."""
    if flag := next((name for name in _OF_PLAY if is_given(context, name)), None):
        refuse_flags(context, f"--{flag} runs a different study", but=(*_SHARED, *_OF_EVERY_STUDY))
        _study(context, find_entry(name))
    else:
        refuse_flags(context, "there is no --against or --policy", "whole_games", "moves", *only_then)
    return bool(flag)


def _study(context: typer.Context, entry: SomeEntry) -> None:
    """The flags are read from the context, since four commands have them."""
    flags = context.params
    for name in filter(flags.get, ("whole_games", "moves", "solve")):
        entry.require(f"study --{name.replace('_', '-')}")
    switches = with_players(list(flags["settings"] or ()), flags.get("players"))
    if flags["sweep"] is not None:
        refuse_flags(context, "--sweep compares its own values", "against", "breakdown")
        swept = swept_sides(entry, flags["variant"], switches, flags["sweep"])
        sides = list(swept.values())
    elif flags["breakdown"]:
        refuse_flags(context, "--breakdown is for one set of rules", "against")
        sides = study_sides(entry, flags["variant"], switches, [])
    else:
        against = list(flags["against"] or [ORIGINAL] * bool(entry.original))
        sides = study_sides(entry, flags["variant"], switches, against)
    deals, is_compiled = (
        flags["deals"] if is_given(context, "deals") else None,
        compiles(entry, flags.get("using")),
    )
    output, checkpoint, html = (
        flags[name] and Path(flags[name]) for name in ("output", "checkpoint", "html")
    )
    run = (
        flags["seed"],
        study_workers(flags["jobs"], flags["cluster"]),
        output,
        checkpoint,
        flags["as_json"],
        html,
    )
    if flags.get("solve"):
        run_study(winnable.planned(sides, deals, Limits(is_compiled, flags["states"], flags["memory"])), *run)
        return
    options = MatchOptions(flags.get("policy") or (), deals, bool(flags.get("whole_games")), flags["moves"])
    match = entry.match(sides, options._replace(traces=flags["breakdown"]))
    if flags["sweep"]:
        run_study(sweep.planned(list(swept), sides, match, is_compiled), *run)
    elif flags["breakdown"]:
        run_study(breakdown.planned(sides[0], match, is_compiled), *run)
    else:
        run_study(wins.planned(sides, match, is_compiled), *run)


def study_sides(entry: SomeEntry, variant: str | None, switches: list[str], against: list[str]) -> list[Side]:
    game, other = entry.game, entry
    first = Side.of(entry.space, game.rules(variant, switches))
    if not against:
        return [first]
    if entry.original and ORIGINAL in map(tidy, against):
        other, against = entry.original, [text for text in against if tidy(text) != ORIGINAL]
    settings = dict.fromkeys(name for rules in game.spec.VARIANTS.values() for name in fields_of(rules))
    words = [*game.spec.VARIANTS, *settings, *[ORIGINAL] * bool(entry.original)]
    with within("--against"):
        if files := [text for text in against if "=" not in text and is_path(text)]:
            raise BadInput(
                f"a house rule comes first, as in: cardproof study {files[0]} --against {ORIGINAL}"
            )
        against = [text if "=" in text else choose(text, words, "variant or switch") for text in against]
        rules = _other_rules(other.game, other.game.rules(variant, switches), switches, against)
    return [first, Side.of(other.space, rules)]


def _other_rules(game: SomeGame, rules: object, flags: list[str], against: list[str]) -> object:
    """A variant replaces --variant. The other flags still apply to the settings that it leaves alone."""
    variants = game.spec.VARIANTS
    named = list(dict.fromkeys(tidy(text) for text in against if tidy(text) in variants))
    settings = [text for text in against if tidy(text) not in variants]
    if len(named) > 1:
        raise BadInput(f"a study has two sides, so name one variant, not {' and '.join(named)}")
    refuse_clashes(settings)
    if not named:
        return game.amend(rules, settings)
    variant, default = variants[named[0]], game.rules()
    set_by_variant = {
        setting_name(name)
        for name, value in fields_of(variant).items()
        if value != getattr(default, name, None)
    }
    return game.amend(
        variant, [*(flag for flag in flags if setting_name(flag) not in set_by_variant), *settings]
    )
