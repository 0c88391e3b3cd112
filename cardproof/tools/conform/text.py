"""A report for reading."""

import json
from collections.abc import Iterator
from dataclasses import asdict
from typing import TYPE_CHECKING

from cardproof.base.escape import printable
from cardproof.base.text import count, unbroken, wrapped

if TYPE_CHECKING:  # a report prints itself with this module
    from cardproof.tools.conform.report import BestFit, Example, Failure, Report, Tally

_WIDTH = 100
_VERDICTS = {"left_out": "left out by its conventions", "not_run": "not run, after too many restarts"}


def lines_of(report: "Report") -> Iterator[str]:
    if report.levels:
        yield printable(f"{report.game}: {report.engine:.80}" if report.engine else report.game)
        declared = {name: value for name, value in report.conventions.items() if value}
        for label, values in (("switches", report.switches), ("conventions", declared)):
            if values:
                pairs = (name if value is True else f"{name}={value}" for name, value in values.items())
                yield _wrapped(" ".join(pairs), f"  {label}: ")
        yield from (f"  {level:6} {summary(tally)}" for level, tally in report.levels.items())
    for failure in report.failures:
        yield ""
        yield from failure_lines(failure)
    yield ""
    if fit := report.best_fit:
        yield _wrapped(fit_summary(fit))
        yield printable(f"  {json.dumps(fit.hello)}")
    if report.now_passing:
        yield _wrapped(" ".join(report.now_passing), "Listed as known, but now passing: ")
    yield from map(_wrapped, report.notes)
    yield _wrapped(verdict(report))


def fit_summary(fit: "BestFit") -> str:
    return (
        f"The best fit has {', '.join(fit.changes)}. Of {count(fit.asked, 'case')} asked both ways, "
        f"{fit.failed_after:,} failed with that and {fit.failed_before:,} without. If that is intended, "
        "reply to "
        "hello with:"
    )


def summary(tally: "Tally") -> str:
    counts = {name: number for name, number in asdict(tally).items() if number and name != "declared"}
    parts = [f"{number:,} {_VERDICTS.get(name, name)}" for name, number in counts.items()]
    return ", ".join(parts) if tally.declared else "not supported"


def verdict(report: "Report") -> str:
    return _outcome(report) + (f" The run was cut short: {report.cut_short}." if report.cut_short else "")


def _outcome(report: "Report") -> str:
    known = f", apart from {count(len(report.known), 'known failure')}" if report.known else ""
    if not report.checked:
        return "Nothing was checked."
    if report.ok:
        return f"No difference found in {count(report.checked, 'case')}{known}."
    if not report.failures:
        why = "the known-failures file is out of date" if report.now_passing else "some cases were not run"
        return f"Failed: {why}."
    passed = sum(tally.passed for tally in report.levels.values())
    asked = report.checked + sum(tally.unanswered for tally in report.levels.values())
    broken = f"{count(report.causes, 'cause')}, under {count(len(report.failures), 'rule')}"
    return f"Failed: {broken}{known}. {passed:,} of {count(asked, 'case')} passed."


def failure_lines(failure: "Failure") -> Iterator[str]:
    yield f"FAIL {failure.rule} ({count(len(failure.cases), 'case')})"
    yield _wrapped(failure.rule_text, "  rule: ")
    for number, example in enumerate(failure.examples, start=1):
        if len(failure.examples) > 1 and example.cases:
            yield f"  cause {number} of {len(failure.examples)} ({count(len(example.cases), 'case')})"
        yield from _example_lines(example)


def _example_lines(example: "Example") -> Iterator[str]:
    message, *more = example.message.split("\n")
    yield _wrapped(message, f"  {example.level}: ")
    yield from (printable(f"      | {line}") for line in more)
    yield from (_wrapped(line, "      ") for line in example.position)
    if example.moves:
        yield _wrapped(", ".join(map(unbroken, example.moves)), "      moves: ")
    if example.in_common:
        yield _wrapped("; ".join(example.in_common), "      in common: ")
    if example.also_breaks:
        yield _wrapped(", ".join(example.also_breaks), "      also breaks: ")
    if not example.repeats:
        yield "      asked again, it answered differently: it remembers earlier requests, or uses randomness"
    if example.needs_order and example.request:
        order = example.request.get("hand") or example.request.get("cards")
        yield _wrapped(
            "it passes if the cards are sent lowest first"
            + (f", and not as {' '.join(order)}" if order else ""),
            "      ",
        )
    if undeclared := " and ".join(filter(None, [example.switch, example.convention])):
        yield _wrapped(f"it would pass if it declared {undeclared}", "      ")
    if example.reproduce:
        yield printable(f"      again: {example.reproduce}")


def _wrapped(text: str, label: str = "") -> str:
    return wrapped(text, _WIDTH, label, " " * min(len(label), 13))
