"""A whole run: every case of every level that the engine supports, and then the report."""

from collections import Counter
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import ExitStack, closing
from dataclasses import replace
from math import inf
from time import monotonic
from typing import Generic

from cardproof.base.text import count
from cardproof.core.parts import M, R, S
from cardproof.tools.conform import corpus
from cardproof.tools.conform.cases import Case, Finding, Results
from cardproof.tools.conform.conformance import Conformance, fullest
from cardproof.tools.conform.connections import Connection
from cardproof.tools.conform.diagnosis import diagnose
from cardproof.tools.conform.errors import IN_STEP, EngineError, NotSupported
from cardproof.tools.conform.gaps import Comparisons
from cardproof.tools.conform.jobs import Named, examine_all
from cardproof.tools.conform.plan import MOST_EXAMPLES, Plan, greet, switches_of
from cardproof.tools.conform.protocol import Level
from cardproof.tools.conform.report import Report, Tally
from cardproof.tools.conform.schedule import TimeShare, chosen_cases, packed_cases
from cardproof_spec.errors import BadInput

# Restarts after which the rest of a family is skipped. A level is skipped only if it never got an answer.
RESTARTS_IN_A_ROW, RESTARTS_IN_A_FAMILY = 4, 12
# Shares of the time budget that are kept for explaining failures: for each sort of failure, and in all.
_FOR_A_SORT, _LEAST_FOR_EXPLAINING, _MOST_FOR_EXPLAINING = 0.06, 0.3, 0.6
_MOST_KEPT = 200_000  # passing cases kept for comparison with the failures
_TELL_EVERY = 0.2  # seconds
_UNTOLD = "The house rule was not tested: the usual rules pass every case that the engine was asked."
_FLOOD = 1_000_000  # bytes of standard error


def run(
    plan: Plan[R, S, M], connection: Connection, tell: Callable[[str], None] = lambda text: None
) -> Report:
    whole = not (plan.levels or plan.only) and plan.examples >= corpus.DEFAULT_EXAMPLES
    report, started = Report(plan.game.name, whole=whole), monotonic()
    with ExitStack() as ending:
        ending.callback(lambda: report.seconds.update(all=monotonic() - started))
        ending.callback(connection.close)
        try:
            conformance = greet(plan, connection)
        except EngineError as trouble:
            report.note_handshake(trouble)
            return report
        report.engine, report.switches = conformance.hello.name, switches_of(plan.game, conformance.rules)
        report.conventions = dict(conformance.declared)
        others = [ending.enter_context(closing(connection.another())) for _ in range(plan.jobs - 1)]
        checking = _Run(plan, conformance, report, tell, started)
        checking.all_levels([connection, *others])
        deadline = started + (plan.seconds or inf)
        diagnose(checking.plan, conformance, connection, checking.results, report, tell, deadline)
    if not any(tally.declared for tally in report.levels.values()):
        hint = (
            " For a class in that file, write --python FILE:NAME."
            if "--python" in connection.arguments
            else ""
        )
        report.notes.append(f"The engine declares none of these levels.{hint}")
    elif not (report.checked or report.failures or report.cut_short):
        report.notes.append("The engine declined every case. Fill in a handler of its adapter.")
    elif report.ok and _misses_the_house_rule(conformance, checking.results):
        report.notes.append(_UNTOLD)
    if (flood := sum(each.error_bytes for each in (connection, *others))) > _FLOOD:
        report.notes.append(f"It floods standard error, with {flood / 1e6:,.0f} MB. That changes no verdict.")
    return report


def _misses_the_house_rule(conformance: Conformance[R, S, M], results: Results[S, M]) -> bool:
    is_telling = conformance.cases.is_telling
    return is_telling is not None and not any(is_telling(each[1]) for each in results.passed + results.failed)


class _Run(Generic[R, S, M]):
    def __init__(
        self,
        plan: Plan[R, S, M],
        conformance: Conformance[R, S, M],
        report: Report,
        tell: Callable[[str], None],
        started: float,
    ) -> None:
        self.plan, self.results = plan, Results[S, M]()
        self._conformance, self._report, self._tell = conformance, report, tell
        self._started, self._told = started, -inf
        self._restarts, self._in_a_row = Counter[str](), Counter[str]()  # by family
        self._given_up: set[str] = set()  # families and levels
        self._sorts: set[tuple[str, str | None]] = set()  # of failure
        self._places: dict[str, int] = {}  # by id, in the order taken

    def all_levels(self, connections: Sequence[Connection]) -> None:
        plan, report, conformance = self.plan, self._report, self._conformance
        packed = packed_cases(plan, conformance)
        of_cases = {packed[name].level if name in packed else name.partition("-")[0] for name in plan.only}
        wanted: Collection[str] = plan.levels or of_cases or conformance.levels
        asked = [level for level in conformance.levels if level in wanted]
        report.levels = {level: Tally(declared=level in conformance.hello.levels) for level in asked}
        levels = [level for level in asked if level in conformance.hello.levels]
        cases = self._by_time(levels, plan.seconds) if plan.seconds else self._by_level(levels)
        last, compared = monotonic(), Comparisons(conformance)
        with closing(
            examine_all(conformance, connections, self._still_wanted(cases), compared.note)
        ) as examined:
            for (name, case), findings in examined:
                self._note(name, case, findings)
                spent = -last + (last := monotonic())
                report.seconds[case.level] = report.seconds.get(case.level, 0) + spent
        report.never_compared = compared.gaps() if report.checked and not plan.only else None
        # With several jobs they finish in any order, and the report must not depend on that.
        self.results.passed.sort(key=lambda named: self._places[named[0]])
        self.results.failed.sort(key=lambda failed: self._places[failed[0]])
        if absent := set(plan.only) - report.verdicts.keys():
            raise BadInput(
                f"this run has no case {min(absent)}; it needs the same switches, --seed and level"
            )
        if not_run := sum(tally.not_run for tally in report.levels.values()):
            given_up = f"the engine had to be restarted too often, with {count(not_run, 'case')} not run"
            report.cut_short = ", and ".join(filter(None, [report.cut_short, given_up]))
        report.whole &= not report.cut_short

    def _by_level(self, levels: Sequence[Level]) -> Iterator[Named[S, M]]:
        plan = self.plan
        for number, level in enumerate(levels, start=1):
            stage = f"Level {number} of {len(levels)}, {level}"
            self._tell(f"{stage}: making the cases")
            chosen = chosen_cases(plan, self._conformance, level)
            for done, named in enumerate(chosen.items()):
                self._show(f"{stage}: {done:,} of {len(chosen):,} cases")
                yield named

    def _by_time(self, levels: Sequence[Level], seconds: float) -> Iterator[Named[S, M]]:
        plan = self.plan
        make = fullest(plan.conformance, plan.game, self._conformance.rules).cases.families
        families = [family for level in levels for family in make(level)]
        budget = TimeShare(
            families, plan.seed, plan.examples, MOST_EXAMPLES if plan.goes_on else plan.examples
        )

        def has_time() -> bool:
            kept = min(max(_FOR_A_SORT * len(self._sorts), _LEAST_FOR_EXPLAINING), _MOST_FOR_EXPLAINING)
            return monotonic() - self._started < seconds * (1 - kept if self._sorts else 1)

        for case in budget.cases(has_time):
            self._show(f"{monotonic() - self._started:.0f} of {seconds:g} s: {len(self._places):,} cases")
            if (name := case.id(plan.game.spec)) not in self._places:
                yield name, case
        self.plan = replace(plan, examples=budget.examples)
        if budget.untaken:
            self._report.cut_short = f"time ran out, with up to {count(budget.untaken, 'case')} not run"

    def _show(self, text: str) -> None:
        if monotonic() - self._told > _TELL_EVERY:
            self._told = monotonic()
            failed = sum(tally.failed + tally.unanswered for tally in self._report.levels.values())
            self._tell(f"{text}, {failed:,} failed so far")

    def _still_wanted(self, cases: Iterator[Named[S, M]]) -> Iterator[Named[S, M]]:
        for name, case in cases:
            self._places[name] = len(self._places)
            if self._given_up.isdisjoint((case.family, case.level)):
                yield name, case
            else:
                self._count(name, case, "not_run")

    def _note(self, name: str, case: Case[S, M], findings: list[Finding[S, M]] | NotSupported | None) -> None:
        if findings is None or isinstance(findings, NotSupported):
            self._count(name, case, "left_out" if findings is None else "unsupported")
            return
        troubles = [finding for finding in findings if finding.check == "trouble"]
        verdict = "passed" if not findings else "unanswered" if troubles == findings else "failed"
        self._count(name, case, verdict)
        if findings:
            self.results.failed += [(name, case, finding) for finding in findings]
            self._sorts.update((finding.check, finding.rule) for finding in findings)
        elif len(self.results.passed) < _MOST_KEPT:
            self.results.passed.append((name, case))
        if all(trouble.rule in IN_STEP for trouble in troubles):
            self._in_a_row[case.family] = 0
            return
        self._restarts[case.family] += 1
        self._in_a_row[case.family] += 1
        if (
            self._in_a_row[case.family] >= RESTARTS_IN_A_ROW
            or self._restarts[case.family] >= RESTARTS_IN_A_FAMILY
        ):
            tally = self._report.levels[case.level]
            self._given_up.add(case.family if tally.passed or tally.failed else case.level)

    def _count(self, name: str, case: Case[S, M], verdict: str) -> None:
        self._report.verdicts[name] = verdict
        self._report.levels[case.level].add(verdict)
