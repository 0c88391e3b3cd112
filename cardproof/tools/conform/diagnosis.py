"""Builds the report from a run's differences: causes grouped by rule, and tested hints."""

import shlex
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from time import monotonic

import msgspec

from cardproof.base.text import count
from cardproof.core.parts import M, R, S
from cardproof.tools.conform.best_fit import Fit, Fitting
from cardproof.tools.conform.cases import Finding, Results
from cardproof.tools.conform.causes import Cause, CauseFinder, size_of
from cardproof.tools.conform.conformance import Conformance
from cardproof.tools.conform.connections import Connection
from cardproof.tools.conform.errors import ErrorKind
from cardproof.tools.conform.follow_up import Asking
from cardproof.tools.conform.packing import pack
from cardproof.tools.conform.plan import Plan, switches_of
from cardproof.tools.conform.protocol import VERSION, Hello
from cardproof.tools.conform.report import BestFit, Example, Failure, Report
from cardproof.tools.conform.shrinker import Spent, is_same
from cardproof_spec.errors import BadInput

_FOR_SHRINKING, _FOR_FITTING, _FOR_HINTS = 60_000, 200_000, 20_000  # requests


def diagnose(
    plan: Plan[R, S, M],
    conformance: Conformance[R, S, M],
    connection: Connection,
    results: Results[S, M],
    report: Report,
    tell: Callable[[str], None],
    deadline: float,
) -> None:
    def in_time(share: float) -> float:
        return monotonic() + share * (deadline - monotonic())

    known, causes = plan.known, []
    unlisted = [failed for failed in results.failed if failed[0] not in known.cases]
    if not any(known.predates(case) for _, case, _ in unlisted):
        results = replace(results, failed=unlisted)
    if results.failed:
        sampled = in_time(0.9)
        asking = Asking(connection, _FOR_SHRINKING, in_time(0.8))
        causes = CauseFinder(conformance, results, asking, lambda: monotonic() < sampled).causes(tell)
    carried = _take_out_listed(plan, results, causes)
    causes = [cause for cause in causes if cause.members]

    fit = None
    if any(cause.rule not in known.rules for cause in causes):
        asking = Asking(connection, _FOR_FITTING, in_time(0.9))
        try:
            fit = Fitting(conformance, plan.conformance, asking, results, causes).best(tell)
        except Spent:
            report.notes.append("The search for switches and conventions that fit was not finished.")
    report.best_fit = _best_fit(fit) if fit else None

    asking = Asking(connection, _FOR_HINTS, deadline)
    causes.sort(key=lambda cause: (not cause.shrunk, size_of(conformance, cause.example.case)))
    for rule in (*ErrorKind, *conformance.spec.Rule):
        examples = [
            _with_hints(
                conformance, asking, cause, fit, _example(plan, conformance, connection, results, cause)
            )
            for cause in causes
            if cause.rule == rule
        ]
        if examples:
            cases = sorted({name for example in examples for name in example.cases})
            report.failures.append(Failure(str(rule), rule.text, cases, examples))
    suspected = (
        {rule for _, _, finding in results.failed for rule in conformance.cases.suspects(finding)[:3]}
        if known.rules
        else set()
    )
    known.apply(report, carried, {name for name, case, _ in results.failed if case.edition > 1}, suspected)
    if report.untraced:
        report.notes.append(
            f"The limit on shrinking was reached, so {count(report.untraced, 'example')} may be long, or "
            "cover more than one cause. `--case` shrinks one by itself."
        )


def _take_out_listed(plan: Plan[R, S, M], results: Results[S, M], causes: Sequence[Cause[S, M]]) -> set[str]:
    """Returns the cases that are newer than the known-failures file and share a cause with one it lists."""
    listed, carried, left = plan.known.cases, set[str](), set[str]()
    for cause in causes:
        failed = {place: results.failed[place] for place in cause.members}
        if any(name in listed for name, _, _ in failed.values()):
            newer = {name for name, case, _ in failed.values() if plan.known.predates(case)}
            carried |= newer
            cause.members = [
                place for place, (name, _, _) in failed.items() if not (name in newer or name in listed)
            ]
        left.update(failed[place][0] for place in cause.members)
    return carried - left - set(listed)


def _best_fit(fit: Fit[R, S, M]) -> BestFit:
    fitted = fit.conformance
    hello = msgspec.structs.replace(fitted.hello, switches=switches_of(fitted.game, fitted.rules))
    usual = msgspec.to_builtins(Hello(VERSION, ()))
    fields = msgspec.json.decode(msgspec.json.encode(hello))
    said = {name: value for name, value in fields.items() if name == "protocol" or value != usual[name]}
    return BestFit(said, list(map(str, fit.changes)), fit.asked, fit.failed_before, fit.failed_after)


def _example(
    plan: Plan[R, S, M],
    conformance: Conformance[R, S, M],
    connection: Connection,
    results: Results[S, M],
    cause: Cause[S, M],
) -> Example:
    finding, case = cause.example, cause.example.case
    failed = [results.failed[place] for place in cause.members]
    named = ":".join(filter(None, [cause.name, pack(conformance, case, cause.shrunk)]))
    return Example(
        cause.name,
        case.level,
        finding.check,
        finding.message,
        _position(conformance, finding),
        [conformance.spec.write_move(move) for move in case.moves] if _has_moves(finding) else [],
        *finding.exchange,
        shrunk=cause.shrunk,
        reproduce=shlex.join(
            ["cardproof", "conform", *plan.arguments(), "--case", named, *connection.arguments]
        ),
        cases=sorted({name for name, _, _ in failed}),
        in_common=list(cause.in_common),
        also_breaks=sorted({str(each.rule) for _, _, each in failed} & cause.broken - {cause.rule}),
        repeats=cause.repeats,
    )


def _position(conformance: Conformance[R, S, M], finding: Finding[S, M]) -> list[str]:
    """Where the engine gave no answer, nothing is shown but what it was sent."""
    case, request = finding.case, finding.exchange[0]
    if finding.check != "trouble" or request["op"] in ("judge", "list", "start", "move"):
        return conformance.cases.show(case)
    if request["op"] == "score":
        return ["; ".join(request["position"]["text"].splitlines())]
    return [f"cards: {' '.join(request['cards'])}"] if request["op"] == "name" else []


def _has_moves(finding: Finding[S, M]) -> bool:
    """In other cases the message names the move."""
    op = finding.exchange[0]["op"]
    return op == "move" or (op == "judge" and finding.check == "trouble")


def _with_hints(
    conformance: Conformance[R, S, M],
    asking: Asking,
    cause: Cause[S, M],
    fit: Fit[R, S, M] | None,
    example: Example,
) -> Example:
    """A hint is given only if the engine passes the example when it is rerun with the hint applied."""
    case = cause.example.case
    with suppress(Spent, BadInput):
        if cause.shrunk and _needs_order(conformance, asking, cause.example):
            example = replace(example, needs_order=True)
        if fit and (changes := fit.explained.get(cause)):
            fitted = fit.conformance
            if asking.attempt(fitted, conformance.cases.under(fitted.rules, case)) == []:
                switch, convention = (
                    " and ".join(str(change) for change in changes if change.is_switch == wanted) or None
                    for wanted in (True, False)
                )
                example = replace(example, switch=switch, convention=convention)
    return example


def _needs_order(conformance: Conformance[R, S, M], asking: Asking, finding: Finding[S, M]) -> bool:
    """Tries each order twice, alternating, since a stateful engine may pass or fail in any order."""
    case = finding.case
    return bool(case.order) and all(
        asking.passes(conformance, replace(case, order=0))
        and any(is_same(finding, again) for again in asking.attempt(conformance, case) or ())
        for _ in range(2)
    )
