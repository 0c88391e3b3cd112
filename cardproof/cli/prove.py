"""`cardproof prove`."""

from dataclasses import asdict
from time import perf_counter
from typing import Annotated

import typer

from cardproof.base.wording import count
from cardproof.catalogue import selected
from cardproof.catalogue import theorems as all_theorems
from cardproof.cli.compiling import load_engine
from cardproof.cli.options import JobsOnAllCores, Json
from cardproof.cli.output import Exit, say, say_wrapped, write_json
from cardproof.games import GAMES
from cardproof.workers import all_cores
from cardproof_proofs.asking import check_timeout
from cardproof_proofs.proving import Verdict, prove_all


def prove(
    names: Annotated[
        list[str] | None,
        typer.Argument(metavar="[NAME]...", help="Theorems, or groups such as tichu.kernel."),
    ] = None,
    timeout: Annotated[float, typer.Option(metavar="SECONDS", help="For each theorem.")] = 600,
    jobs: JobsOnAllCores = None,
    as_json: Json = False,
) -> Exit:
    """Prove every theorem, and find every edge case again. Exits 1 if any fails.

    Example: cardproof prove tichu.kernel
    """
    check_timeout(timeout, "--timeout")
    theorems = selected(all_theorems(), names or (), "theorem")
    started, verdicts = perf_counter(), []
    for game in {question.game for question in theorems if question.on_kernels}:
        load_engine(GAMES[game])  # compiled once here, not by each process on its own clock
    for verdict in prove_all(theorems, lambda game: GAMES[game].rules(), timeout, jobs or all_cores()):
        verdicts.append(verdict)
        if not as_json:
            _say_verdict(verdict)
    failed, seconds = sum(not verdict.holds for verdict in verdicts), perf_counter() - started
    if as_json:
        write_json({"ok": not failed, "seconds": seconds, "theorems": [_fields(v) for v in verdicts]})
    else:
        say(
            f"\n{len(verdicts) - failed} of {count(len(verdicts), 'theorem')} established in {seconds:.0f} s."
        )
    return Exit.FOUND_WRONG if failed else Exit.FINE


def _say_verdict(verdict: Verdict) -> None:
    answer = verdict.answer
    label = (
        "NOT PROVED"
        if not verdict.holds
        else "shown"
        if answer and answer.evidence == "witness"
        else "proved"
    )
    say(f"{label:10} {verdict.seconds:6.1f} s  {verdict.question.name}")
    for line in () if verdict.holds else (verdict.sentence, *(answer.details if answer else ())):
        say_wrapped(line, " " * 21)


def _fields(verdict: Verdict) -> dict[str, object]:
    answer = verdict.answer
    return {
        "name": verdict.question.name,
        "ok": verdict.holds,
        "seconds": verdict.seconds,
        "evidence": answer and answer.evidence,
        "sentence": verdict.sentence,
        "witness": answer and answer.witness,
        "steps": [asdict(step) for step in answer.steps] if answer else [],
    }
