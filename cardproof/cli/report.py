"""`cardproof report`."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from cardproof.cli.compiling import load_engine
from cardproof.cli.options import Deals, JobsOnAllCores, Json, Seed
from cardproof.cli.output import Exit, count, progress, say, write_json
from cardproof.cli.study import tower_siege
from cardproof.games import GAMES
from cardproof.studies.exhibits import Exhibit, Plot
from cardproof.workers import Workers
from cardproof.writing import write_whole

if TYPE_CHECKING:
    from cardproof_proofs.answers import Question
    from cardproof_proofs.theorems import Verdict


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
    from cardproof.catalogue import QUESTIONS, selected
    from cardproof.pages.report import report_page
    from cardproof.pages.speeds import speed_exhibits
    from cardproof.studies.running import all_cores
    from cardproof_proofs.questions import check_timeout

    check_timeout(timeout, "--timeout")
    questions, jobs = selected(QUESTIONS, ask or (), "question"), jobs or all_cores()
    for game in GAMES.values():
        load_engine(game)  # compiled once here, not by each process on its own clock
    with progress("asking Z3") as tell:
        verdicts = _ask_all(questions, timeout, jobs, tell)
        plotted = {
            "Tower Siege's variants": _siege_exhibits(deals, seed, jobs, tell),
            "Speed": speed_exhibits(),
        }
        tell("writing")
        write_whole(output, report_page(verdicts, plotted))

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
    questions: Sequence["Question"], timeout: float, jobs: int, tell: Callable[[str], None]
) -> list["Verdict"]:
    from cardproof_proofs.theorems import prove_all

    verdicts: list[Verdict] = []
    for verdict in prove_all(questions, lambda game: GAMES[game].rules(), timeout, jobs):
        verdicts.append(verdict)
        tell(f"{len(verdicts)} of {len(questions)} questions answered")
    return verdicts


def _siege_exhibits(deals: int, seed: int, jobs: int, tell: Callable[[str], None]) -> list[Exhibit]:
    from cardproof.studies.running import run_tasks

    study = tower_siege.planned(deals)
    counts = run_tasks(
        study.tasks, seed, Workers(jobs), None, lambda share: tell(f"{share:.0%} of the deals studied")
    )
    result = {"seed": seed, **study.summarise(counts)}
    opening, *rest = study.exhibits(result)
    again = f"cardproof study tower-siege --deals {deals} --seed {seed} gives the other policies too."
    return [opening, *(item for item in rest if isinstance(item, Plot)), *result["findings"], again]
