"""`cardproof prove`."""

from collections import Counter
from dataclasses import asdict
from time import perf_counter
from typing import Annotated

import typer

from cardproof.base.extras import missing_extra
from cardproof.base.text import count
from cardproof.catalogue import selected
from cardproof.catalogue import theorems as all_theorems
from cardproof.cli.options import JobsOnAllCores, Json
from cardproof.cli.output import Exit, say, say_wrapped, write_json
from cardproof.games import GAMES
from cardproof.workers import all_cores
from cardproof_proofs.deadline import check_timeout
from cardproof_proofs.prover import Verdict, prove_all
from cardproof_spec.errors import BadInput
from cardproof_spec.text import choose


def prove(
    names: Annotated[
        list[str] | None,
        typer.Argument(metavar="[NAME]...", help="Theorems, or groups such as tichu.kernel."),
    ] = None,
    timeout: Annotated[
        float, typer.Option(metavar="SECONDS", help="Time limit per theorem and solver.")
    ] = 600,
    solver: Annotated[
        str,
        typer.Option(metavar="z3|cvc5", help="With cvc5, check each of Z3's answers with that solver too."),
    ] = "z3",
    jobs: JobsOnAllCores = None,
    as_json: Json = False,
) -> Exit:
    """Prove the theorems and reproduce the edge cases. Exits with 1 if any fails.

    Example: cardproof prove tichu.kernel
    """
    check_timeout(timeout, "--timeout")
    with_cvc5 = choose(solver, ("z3", "cvc5"), "--solver") == "cvc5"
    if with_cvc5 and (lack := missing_extra("cvc5", "cvc5", "--solver cvc5")):
        raise BadInput(lack)
    theorems = selected(all_theorems(), names or (), "theorem")
    started, verdicts = perf_counter(), []
    for verdict in prove_all(
        theorems, lambda game: GAMES[game].rules(), timeout, jobs or all_cores(), with_cvc5
    ):
        verdicts.append(verdict)
        if not as_json:
            _say_verdict(verdict)
    failed, seconds = sum(not _stands(verdict) for verdict in verdicts), perf_counter() - started
    opinions = Counter(verdict.opinion.result for verdict in verdicts if verdict.opinion)
    is_open = with_cvc5 and (opinions["unknown"] or not opinions["confirmed"])
    code = Exit.FOUND_WRONG if failed else Exit.UNKNOWN if is_open else Exit.FINE
    if as_json:
        write_json({"ok": code is Exit.FINE, "seconds": seconds, "theorems": [_fields(v) for v in verdicts]})
    else:
        say(
            f"\n{len(verdicts) - failed} of {count(len(verdicts), 'theorem')} established in {seconds:.0f} s."
        )
        if with_cvc5:
            tally = (f"{opinions[result]} {result}" for result in ("confirmed", "unknown", "not checked"))
            say(f"By cvc5: {', '.join(tally)}.")
    if disputed := [v.question.name for v in verdicts if v.opinion and v.opinion.result == "disagrees"]:
        say(f"cardproof: THE SOLVERS DISAGREE, so do not rely on {', '.join(disputed)}", err=True)
    return code


def _stands(verdict: Verdict) -> bool:
    return verdict.holds and not (verdict.opinion and verdict.opinion.result == "disagrees")


def _say_verdict(verdict: Verdict) -> None:
    answer, opinion = verdict.answer, verdict.opinion
    if _stands(verdict):
        label = "shown" if answer and answer.evidence == "witness" else "proved"
    else:
        label = "DISPUTED" if verdict.holds else "NOT PROVED"
    second = f"  (cvc5: {opinion.result})" if opinion else ""
    say(f"{label:10} {verdict.seconds:6.1f} s  {verdict.question.name}{second}")
    if opinion and verdict.holds and opinion.result != "confirmed":
        say_wrapped(opinion.sentence, " " * 21)
    for line in () if verdict.holds else (verdict.sentence, *(answer.details if answer else ())):
        say_wrapped(line, " " * 21)


def _fields(verdict: Verdict) -> dict[str, object]:
    answer = verdict.answer
    return {
        "name": verdict.question.name,
        "ok": _stands(verdict),
        "seconds": verdict.seconds,
        "evidence": answer and answer.evidence,
        "sentence": verdict.sentence,
        "witness": answer and answer.witness,
        "steps": [asdict(step) for step in answer.steps] if answer else [],
        **({"cvc5": asdict(verdict.opinion)} if verdict.opinion else {}),
    }
