"""`cardproof prove FILE.py`."""

from collections.abc import Mapping
from dataclasses import asdict, replace
from pathlib import Path
from time import perf_counter
from typing import NamedTuple, cast

from cardproof.base.output_file import write_whole
from cardproof.base.text import count
from cardproof.cli.game_output import game_fields, saved, say_failing_game, violation_story, write_games
from cardproof.cli.output import Exit, progress, say, say_wrapped, write_json
from cardproof.entry import SomeEntry
from cardproof.tools.check.records import record_of
from cardproof.tools.check.referee import NodeViolation, Referee, steps_to
from cardproof.tools.check.shrinker import shrink
from cardproof.tools.prove.claims import Conclusion, Inquiry
from cardproof.tools.prove.run import investigate
from cardproof_proofs.second_solver import Opinion, Query, as_one_script, second_opinion

_INDENT = " " * 10


class Outputs(NamedTuple):
    failures: Path
    smt2: Path | None
    html: Path | None
    as_json: bool


def prove_file(
    entry: SomeEntry, inquiry: Inquiry, seconds: float, jobs: int, with_cvc5: bool, to: Outputs
) -> Exit:
    started, rules = perf_counter(), inquiry.rules
    entry.space.check_start(rules, may_deal_decide=True)
    with progress("proving"):
        found = investigate(replace(inquiry, wants_queries=with_cvc5 or bool(to.smt2)), jobs, seconds)
        witnesses = {name: cast(NodeViolation, each) for name, each in found.witnesses.items()}
        records: dict[str, Path | None] = {}
        for name, witness in witnesses.items():
            if _is_found_by_check(entry, rules, witness):
                witnesses[name] = shrink(entry.space, rules, witness, None)
                records[name] = saved(record_of(entry.space, witnesses[name]), to.failures)
        is_proved = any(each.result == "proved" for each in found.conclusions.values())
        queries = [Query(text, is_sat=False) for text in found.queries]
        opinion = second_opinion(queries, seconds) if with_cvc5 and is_proved else None
    conclusions = [
        replace(each, reason=witnesses[name].problem, place=witnesses[name].place)
        if name in witnesses
        else each
        for name, each in found.conclusions.items()
    ]
    is_disputed = bool(opinion and opinion.result == "disagrees")
    is_open = found.open or (opinion and opinion.result == "unknown")
    code = Exit.FOUND_WRONG if witnesses or is_disputed else Exit.UNKNOWN if is_open else Exit.FINE
    results = [each.result for each in conclusions]
    tally = ", ".join(
        f"{results.count(each)} {each}" for each in ("proved", "refuted", "unknown") if each in results
    )
    took = perf_counter() - started
    steps = "move, shuffle and roll" if inquiry.definition.has_rolls else "move and shuffle"
    summary = f"Of {count(len(results), 'claim')} about every deal, {steps}: {tally}."
    if to.smt2:
        write_whole(to.smt2, as_one_script(found.queries))
    sentences = [*(_sentence(each, inquiry.statements) for each in conclusions), summary]
    games = (violation_story(entry.space, f"A counterexample to {n}", each) for n, each in witnesses.items())
    write_games(to.html, f"Proofs about {entry.game.name}", sentences, games)
    if to.as_json:
        theorems = [
            _fields(each, inquiry.statements, witnesses.get(each.name), records.get(each.name))
            | {"seconds": found.seconds.get(each.name), "claimed": each.name not in found.unclaimed}
            for each in conclusions
        ]
        second = {"cvc5": asdict(opinion)} if opinion else {}
        write_json(
            {
                "ok": code is Exit.FINE,
                "seconds": took,
                "rules": inquiry.rules_text,
                "theorems": theorems,
                **second,
            }
        )
    else:
        say_wrapped(inquiry.rules_text, label="rules: ")
        for each in conclusions:
            _say(each, inquiry.statements)
            if each.name in witnesses:
                say_failing_game(witnesses[each.name], str(entry.file), records.get(each.name))
        say_wrapped(summary)
        _say_opinion(opinion)
    if is_disputed:
        say("cardproof: THE SOLVERS DISAGREE, so do not rely on these proofs", err=True)
    return code


def _is_found_by_check(entry: SomeEntry, rules: object, witness: NodeViolation) -> bool:
    """`check` stops at the first law that a game breaks, which may be another."""
    again = Referee(entry.space, rules).follow(witness.history.start.restart(), steps_to(witness))
    return getattr(again, "kind", None) == witness.kind


def _why(conclusion: Conclusion) -> str:
    return f"{conclusion.place}: {conclusion.reason}" if conclusion.place else conclusion.reason


def _sentence(conclusion: Conclusion, statements: Mapping[str, str]) -> str:
    claim = f"{conclusion.result.capitalize()}: {statements[conclusion.name]} ({conclusion.name})."
    return f"{claim} {_why(conclusion)}." if conclusion.reason else claim


def _say(conclusion: Conclusion, statements: Mapping[str, str]) -> None:
    say_wrapped(
        f"{conclusion.name}: {statements[conclusion.name]}", label=conclusion.result.ljust(len(_INDENT))
    )
    if conclusion.reason:
        say_wrapped(_why(conclusion), "  " if conclusion.result == "refuted" else _INDENT)


def _say_opinion(opinion: Opinion | None) -> None:
    if opinion:
        say_wrapped(opinion.sentence, label=f"cvc5: {opinion.result}. ")


def _fields(
    conclusion: Conclusion, statements: Mapping[str, str], witness: NodeViolation | None, record: Path | None
) -> dict[str, object]:
    return {
        "name": conclusion.name,
        "ok": conclusion.result == "proved",
        "result": conclusion.result,
        "sentence": _sentence(conclusion, statements),
        "reason": conclusion.reason or None,
        "place": conclusion.place,
        "witness": witness and game_fields(witness.history.start, witness.history.offer),
        "record": record and str(record),
    }
