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
from cardproof.cli.compile_notice import load_engine
from cardproof.cli.options import Deals, JobsOnAllCores, Json, Seed
from cardproof.cli.output import Exit, progress, say, write_json
from cardproof.cli.study import tower_siege
from cardproof.games import ENTRIES, GAMES
from cardproof.games.tower_siege.study_figures import details, overview
from cardproof.tools.explorer.speeds import speed_figures
from cardproof.workers import Workers, all_cores
from cardproof_proofs.deadline import check_timeout
from cardproof_proofs.prover import Verdict, prove_all
from cardproof_proofs.questions import NamedQuestion


def report(
    output: Annotated[Path, typer.Option(metavar="FILE", help="The HTML file to write.")],
    ask: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME", help="Ask only this question, or group such as teech. Repeatable."),
    ] = None,
    timeout: Annotated[float, typer.Option(metavar="SECONDS", help="For each question.")] = 600,
    deals: Deals = 2000,
    seed: Seed = 0,
    jobs: JobsOnAllCores = None,
    as_json: Json = False,
) -> Exit:
    """Write the rules explorer: rules, answers and plots in one HTML file. It takes a few minutes.

    Example: cardproof report --output rules.html
    """
    from cardproof.tools.explorer.page import explorer_page

    check_timeout(timeout, "--timeout")
    questions, jobs = selected(all_questions(), ask or (), "question"), jobs or all_cores()
    showcases = {entry.game: entry.showcase for entry in ENTRIES.values() if entry.showcase}
    for game in showcases:
        load_engine(game)  # compiled once here, not by each process on its own clock
    with progress("asking Z3") as tell:
        verdicts = _ask_all(questions, timeout, jobs, tell)
        siege = _siege_figures(deals, seed, jobs, tell)
        opening = list(takewhile(lambda figure: not isinstance(figure, Plot), siege))
        findings = {"Which Tower Siege variant is best?": opening}
        plotted = {"Tower Siege's variants": siege[len(opening) :], "Speed": speed_figures()}
        tell("writing")
        write_whole(
            output, explorer_page(showcases, [*all_questions().values()], verdicts, findings, plotted)
        )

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
