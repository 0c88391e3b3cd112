"""`cardproof prove`."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict, replace
from pathlib import Path
from time import perf_counter
from typing import Annotated

import typer

from cardproof.base.extras import missing_extra
from cardproof.base.text import count
from cardproof.catalogue import selected
from cardproof.catalogue import theorems as all_theorems
from cardproof.cli.command import refuse_flags
from cardproof.cli.options import Html, JobsOnAllCores, Json, Players, Settings, Variant, with_players
from cardproof.cli.output import Exit, say, say_wrapped, write_json
from cardproof.cli.prove_file import Outputs, prove_file
from cardproof.entry import SomeEntry
from cardproof.games import GAMES, find_entry
from cardproof.loaders.file.source import installed, is_path
from cardproof.tools.prove.claims import Inquiry
from cardproof.workers import all_cores
from cardproof_proofs.deadline import check_timeout
from cardproof_proofs.prover import Verdict, prove_all
from cardproof_spec.errors import BadInput
from cardproof_spec.text import choose, within

_PER_THEOREM, _PER_FILE = 600, 120  # seconds


def prove(
    context: typer.Context,
    names: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[NAME]...", help="Your game's FILE.py; or theorems, or groups such as tichu.kernel."
        ),
    ] = None,
    timeout: Annotated[
        float | None,
        typer.Option(
            metavar="SECONDS", help="Time limit per solver. Default: 600 per theorem, or 120 for a file."
        ),
    ] = None,
    solver: Annotated[
        str,
        typer.Option(metavar="z3|cvc5", help="With cvc5, check each of Z3's answers with that solver too."),
    ] = "z3",
    same_as: Annotated[
        str | None, typer.Option(metavar="OLD.py", help="Prove that your file is the same game as this one.")
    ] = None,
    variant: Variant = None,
    settings: Settings = None,
    players: Players = None,
    failures: Annotated[
        Path, typer.Option(metavar="FOLDER", help="Where a file's failing games are saved.")
    ] = Path("cardproof-failures"),
    smt2: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Save the queries of a file's proofs as SMT-LIB.")
    ] = None,
    html: Html = None,
    jobs: JobsOnAllCores = None,
    as_json: Json = False,
) -> Exit:
    """Prove your own game sound for every deal, or the built-in games' theorems.

    Example: cardproof prove examples/hearts.py
    """
    check_timeout(_PER_FILE if timeout is None else timeout, "--timeout")
    with_cvc5 = choose(solver, ("z3", "cvc5"), "--solver") == "cvc5"
    if with_cvc5 and (lack := missing_extra("cvc5", "cvc5", "--solver cvc5")):
        raise BadInput(lack)
    if own := [name for name in names or () if is_path(name) or name in installed().keys() - GAMES.keys()]:
        if len(names or ()) > 1:
            raise BadInput("give one file, or the names of theorems")
        inquiry = _inquiry(entry := find_entry(own[0]), same_as, variant, with_players(settings, players))
        outputs = Outputs(failures, smt2, html, as_json)
        return prove_file(entry, inquiry, timeout or _PER_FILE, jobs or all_cores(), with_cvc5, outputs)
    for_files = ("same_as", "variant", "settings", "players", "failures", "smt2", "html")
    refuse_flags(context, "no FILE.py is given", *for_files)
    return _prove_theorems(names, timeout or _PER_THEOREM, jobs, with_cvc5, as_json)


def _inquiry(entry: SomeEntry, same_as: str | None, variant: str | None, settings: Sequence[str]) -> Inquiry:
    entry.require("prove")
    assert entry.inquiry
    inquiry = entry.inquiry(entry.game.rules(variant, settings))
    if same_as is None:
        return inquiry
    (other := find_entry(same_as)).require("prove --same-as")
    assert other.inquiry
    with within("--same-as"):
        old = other.inquiry(other.game.rules(variant, settings))
    return replace(inquiry, old=old.space, old_rules_text=old.rules_text, fuzz=None)


def _prove_theorems(
    names: Sequence[str] | None, timeout: float, jobs: int | None, with_cvc5: bool, as_json: bool
) -> Exit:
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
