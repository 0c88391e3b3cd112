"""From many raw differences to a few shrunk examples under each rule."""

import shlex
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import fields
from enum import StrEnum
from typing import Any

import msgspec

from cardproof.tools.conform.cases import Case, Finding
from cardproof.tools.conform.comparing import is_cut_short
from cardproof.tools.conform.conformance import Dialect
from cardproof.tools.conform.connections import Connection
from cardproof.tools.conform.errors import IN_STEP, TIME_OUTS, Kind, NotSupported
from cardproof.tools.conform.examining import asks_last, examine
from cardproof.tools.conform.known import Known
from cardproof.tools.conform.report import Example, Failure, Report
from cardproof.tools.conform.shrinking import Spent, shrink
from cardproof_spec.errors import BadInput

MOST_RESTARTS = 20  # in all, while shrinking and explaining
_REQUESTS_EACH, _REQUESTS_IN_ALL = 2_500, 40_000  # counts and not seconds, so that a run repeats
_SHOWN_EACH = 3

Named = tuple[str, Finding]  # with the id of the case


class Diagnosis:
    def __init__(self, dialect: Dialect, connection: Connection, arguments: Sequence[str]) -> None:
        self.dialect, self.connection, self.arguments = dialect, connection, arguments
        self._last_request = connection.requests + _REQUESTS_IN_ALL
        self._last_start = connection.starts + MOST_RESTARTS
        self._limit = 0
        self._hangs = False

    def explain(self, found: Sequence[Named], report: Report, known: Known) -> None:
        """Differences that look alike are taken to break the rule that their shrunk examples break."""
        alike: dict[Hashable, list[Named]] = defaultdict(list)
        for name, finding in found:
            if name not in known.cases:
                suspects = tuple(self.dialect.suspects(finding)[:3])
                alike[finding.case.level, finding.check, finding.fields, suspects].append((name, finding))
        groups = [sorted(group, key=lambda named: self._size(named[1].case)) for group in alike.values()]
        groups.sort(key=lambda group: self._size(group[0][1].case))

        cases: dict[str, set[str]] = defaultdict(set)
        examples: dict[str, list[tuple[str, Finding, bool]]] = defaultdict(list)
        rules: dict[int, str] = {}
        for first in (True, False):  # each group gets one example before any gets two
            for index, group in enumerate(groups):
                if first or (group and self.connection.requests < self._last_request):
                    name, finding = group.pop(0 if first else len(group) // 2)
                    small, fully = self._shrunk(finding)
                    cut_short = fully and is_cut_short(self.dialect, small)
                    rule = Kind.CUT_SHORT if cut_short else self.dialect.suspects(small)[0]
                    rules.setdefault(index, rule)
                    examples[rule].append((name, small, fully))
                    cases[rule].add(name)
        for index, group in enumerate(groups):
            cases[rules[index]].update(name for name, _ in group)

        texts = {rule: rule.text for rule in (*Kind, *self.dialect.spec.Rule)}
        for rule, text in texts.items():
            if rule in cases:
                report.failures.append(
                    Failure(str(rule), text, sorted(cases[rule]), self._best(examples[rule]))
                )
        known.apply(report)

    def _size(self, case: Case) -> tuple[int, int]:
        return len(case.moves), len(" ".join(self.dialect.show(case)).split())

    def _shrunk(self, finding: Finding) -> tuple[Finding, bool]:
        if finding.check == "trouble" and finding.rule not in (*IN_STEP, Kind.DIED):
            return finding, False
        self._limit = min(self.connection.requests + _REQUESTS_EACH, self._last_request)
        return shrink(self.dialect, finding, lambda case: self._attempt(self.dialect, case) or [])

    def _attempt(self, dialect: Dialect, case: Case) -> list[Finding] | None:
        if (
            self._hangs
            or self.connection.requests >= self._limit
            or self.connection.starts >= self._last_start
        ):
            raise Spent
        try:
            found = examine(dialect, self.connection, case)
        except NotSupported:
            return None
        self._hangs = any(finding.rule in TIME_OUTS for finding in found or ())
        return found

    def _best(self, shrunk: list[tuple[str, Finding, bool]]) -> list[Example]:
        """The smallest, and then those that are least like the ones before and not much longer."""
        shrunk.sort(key=lambda each: (not each[2], self._size(each[1].case)))
        seen, ranked = Counter[Hashable](), []
        for place, (name, finding, fully) in enumerate(shrunk):
            sort = finding.check in ("accepts", "lists"), finding.fields, self.dialect.sort_of(finding.move)
            is_long = sum(self._size(finding.case)) > 3 * sum(self._size(shrunk[0][1].case)) + 15
            if not seen[sort, finding.case.level] and not is_long:
                ranked.append((seen[sort], place, name, finding, fully))
            seen.update([sort, (sort, finding.case.level)])
        return [self._example(*each[2:]) for each in sorted(ranked, key=lambda each: each[:2])[:_SHOWN_EACH]]

    def _example(self, name: str, finding: Finding, fully: bool) -> Example:
        case = finding.case
        command = ["cardproof", "conform", *self.arguments, "--case", name, *self.connection.arguments]
        switch, convention = (None, None) if finding.check == "trouble" else self._explanation(case)
        return Example(
            name,
            case.level,
            finding.check,
            finding.message,
            self.dialect.show(case),
            [self.dialect.spec.write_move(move) for move in case.moves] if case.level == "round" else [],
            *finding.exchange,
            shrunk=fully,
            needs_order=fully and case.order > 0 and finding.check != "trouble",
            switch=switch,
            convention=convention,
            reproduce=shlex.join(command),
        )

    def _explanation(self, case: Case) -> tuple[str | None, str | None]:
        """A switch, or else a convention, under which the engine would be right in this case."""
        dialect, self._limit = self.dialect, self.connection.requests + _REQUESTS_EACH
        make = type(dialect)
        try:
            for setting in self._other_settings():
                try:
                    rules = dialect.game.amend(dialect.rules, [setting])
                    if self._passes(
                        make(dialect.game, rules, dialect.conventions), dialect.under(rules, case)
                    ):
                        return setting, None
                except BadInput:
                    continue  # the case is none under those rules
            for name, value in dialect.CONVENTIONS:
                other = make(
                    dialect.game, dialect.rules, msgspec.structs.replace(dialect.conventions, **{name: value})
                )
                if other.conventions != dialect.conventions and self._passes(other, case):
                    return None, f'"{name}": {msgspec.json.encode(value).decode()}'
        except Spent:
            pass
        return None, None

    def _passes(self, dialect: Dialect, case: Case) -> bool:
        return asks_last(dialect, case) and self._attempt(dialect, case) == []

    def _other_settings(self) -> Iterator[str]:
        rules = self.dialect.rules
        for field in fields(rules):
            now = getattr(rules, field.name)
            values: list[Any] = [
                getattr(variant, field.name) for variant in self.dialect.spec.VARIANTS.values()
            ]
            values += (
                [not now] if isinstance(now, bool) else list(type(now)) if isinstance(now, StrEnum) else []
            )
            for value in dict.fromkeys(values):
                if value != now:
                    yield f"{field.name}={('off', 'on')[value] if isinstance(value, bool) else value}"
