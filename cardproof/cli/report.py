"""`cardproof report`."""

from collections.abc import Callable, Sequence
from itertools import takewhile
from pathlib import Path
from typing import Annotated

import typer

from cardproof.base.figures import Figure, Plot
from cardproof.base.output_file import write_whole
from cardproof.base.text import count
from cardproof.catalogue import questions as all_questions
from cardproof.catalogue import selected
from cardproof.cli.command import refuse_flags
from cardproof.cli.options import JobsOnAllCores, Json, Players, Seed, Settings, Variant, with_players
from cardproof.cli.output import Exit, progress, say, write_json
from cardproof.cli.report_game import report_game
from cardproof.cli.study import tower_siege
from cardproof.games import ENTRIES, GAMES, find_entry
from cardproof.games.tower_siege.study_figures import details, overview
from cardproof.tools.explorer.speeds import speed_figures
from cardproof.workers import Workers, all_cores
from cardproof_proofs.deadline import check_timeout
from cardproof_proofs.prover import Verdict, prove_all
from cardproof_proofs.questions import NamedQuestion
from cardproof_spec import tower_siege as tower_siege_spec

_DEALS = 2000


def report(
    context: typer.Context,
    output: Annotated[Path, typer.Option(metavar="FILE", help="The HTML file to write.")],
    game: Annotated[
        str | None, typer.Argument(metavar="[GAME]", help="By default, all built-in games.")
    ] = None,
    ask: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME", help="Ask only this question, or group such as teech. Repeatable."),
    ] = None,
    timeout: Annotated[
        float, typer.Option(metavar="SECONDS", help="The time limit for each question.")
    ] = 600,
    deals: Annotated[
        int | None,
        typer.Option(
            min=1, max=10**9, metavar="N", help="Deals to study; by default 2,000, or as `study FILE.py`."
        ),
    ] = None,
    games: Annotated[
        int, typer.Option(min=1, max=10**7, metavar="N", help="Games to check, for a file.")
    ] = 30,
    seed: Seed = 0,
    variant: Variant = None,
    settings: Settings = None,
    players: Players = None,
    jobs: JobsOnAllCores = None,
    as_json: Json = False,
) -> Exit:
    """Write a game's rules, checks and plots as one HTML file.

    It can take a few minutes.

    Example: cardproof report --output rules.html
    """
    entries, jobs = [*ENTRIES.values()] if game is None else [find_entry(game)], jobs or all_cores()
    showcases = {entry.game: entry.showcase for entry in entries if entry.showcase}
    if not showcases:
        refuse_flags(context, f"{entries[0].game.name} has no questions to ask", "ask", "timeout")
        switches = with_players(settings, players)
        return report_game(entries[0], output, variant, switches, games, deals, seed, jobs, as_json)
    refuse_flags(
        context, "the explorer shows all of a game's rules", "games", "variant", "settings", "players"
    )

    from cardproof.tools.explorer.page import explorer_page

    check_timeout(timeout, "--timeout")
    titles = {each.name for each in showcases}
    known = {name: question for name, question in all_questions().items() if question.game in titles}
    questions = selected(known, ask or (), "question")
    if not (has_siege := tower_siege_spec.NAME in titles):
        refuse_flags(context, "only Tower Siege's variants are studied", "deals", "seed")
    with progress("asking Z3") as tell:
        verdicts = _ask_all(questions, timeout, jobs, tell)
        siege = _siege_figures(deals or _DEALS, seed, jobs, tell) if has_siege else []
        opening = list(takewhile(lambda figure: not isinstance(figure, Plot), siege))
        findings = {"Which Tower Siege variant is best?": opening}
        plotted = {"Tower Siege's variants": siege[len(opening) :], "Speed": speed_figures()}
        tell("writing")
        plotted = {heading: figures for heading, figures in plotted.items() if figures}
        write_whole(output, explorer_page(showcases, [*known.values()], verdicts, findings, plotted))

    unknown = [v.question.name for v in verdicts if v.answer and v.answer.answer == "unknown"]
    failed = [v.question.name for v in verdicts if not v.answer or (v.question.expects and not v.holds)]
    failed = [name for name in failed if name not in unknown]
    if as_json:
        outcome = {"asked": len(verdicts), "unknown": unknown, "failed": failed}
        write_json({"ok": not (failed or unknown), "file": str(output), **outcome})
    else:
        answered = len(verdicts) - len(unknown) - len(failed)
        say(f"Wrote {output}, with the answers to {count(answered, 'question')}.")
        for label, names in (("Unknown within --timeout", unknown), ("Failed", failed)):
            if names:
                say(f"{label}: {', '.join(names)}")
    return Exit.FOUND_WRONG if failed else Exit.UNKNOWN if unknown else Exit.FINE


def _ask_all(
    questions: Sequence[NamedQuestion], timeout: float, jobs: int, tell: Callable[[str], None]
) -> list[Verdict]:

    verdicts: list[Verdict] = []
    for verdict in prove_all(questions, lambda game: GAMES[game].rules(), timeout, jobs):
        verdicts.append(verdict)
        tell(f"{len(verdicts)} of {len(questions)} questions answered")
    return verdicts


def _siege_figures(deals: int, seed: int, jobs: int, tell: Callable[[str], None]) -> list[Figure]:
    from cardproof.tools.study.runner import run_tasks

    study = tower_siege.planned(deals)
    counts = run_tasks(
        study.tasks, seed, Workers(jobs), None, lambda share: tell(f"{share:.0%} of the deals studied")
    )
    result = study.summarise(counts)
    again = f"cardproof study tower-siege --deals {deals} --seed {seed} gives the other policies too."
    return [*overview(result, seed), *details(result), again]
