"""From many raw differences to a few shrunk examples under each rule."""

import shlex
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator, Sequence
from enum import StrEnum
from typing import Generic

import msgspec

from cardproof.base.values import fields_of
from cardproof.core.parts import M, R, S
from cardproof.tools.conform.cases import Case, Finding
from cardproof.tools.conform.comparing import is_cut_short
from cardproof.tools.conform.conformance import Conformance, MakeConformance
from cardproof.tools.conform.connections import Connection
from cardproof.tools.conform.errors import IN_STEP, TIME_OUTS, ErrorKind, NotSupported
from cardproof.tools.conform.examining import asks_last, examine
from cardproof.tools.conform.known import Known
from cardproof.tools.conform.report import Example, Failure, Report
from cardproof.tools.conform.shrinking import Spent, shrink
from cardproof_spec.errors import BadInput

MOST_RESTARTS = 20  # in all, while shrinking and explaining
_REQUESTS_EACH, _REQUESTS_IN_ALL = 2_500, 40_000  # counts and not seconds, so that a run repeats
_SHOWN_EACH = 3

Named = tuple[str, Finding[S, M]]  # with the id of the case


class Diagnosis(Generic[R, S, M]):
    def __init__(
        self,
        conformance: Conformance[R, S, M],
        make: MakeConformance[R, S, M],
        connection: Connection,
        arguments: Sequence[str],
    ) -> None:
        self.conformance, self.connection, self.arguments = conformance, connection, arguments
        self._make = make
        self._last_request = connection.requests + _REQUESTS_IN_ALL
        self._last_start = connection.starts + MOST_RESTARTS
        self._limit = 0
        self._hangs = False

    def explain(self, found: Sequence[Named[S, M]], report: Report, known: Known) -> None:
        """Differences that look alike are taken to break the rule that their shrunk examples break."""
        alike: dict[Hashable, list[Named[S, M]]] = defaultdict(list)
        for name, finding in found:
            if name not in known.cases:
                suspects = tuple(self.conformance.cases.suspects(finding)[:3])
                alike[finding.case.level, finding.check, finding.fields, suspects].append((name, finding))
        groups = [sorted(group, key=lambda named: self._size(named[1].case)) for group in alike.values()]
        groups.sort(key=lambda group: self._size(group[0][1].case))

        cases: dict[str, set[str]] = defaultdict(set)
        examples: dict[str, list[tuple[str, Finding[S, M], bool]]] = defaultdict(list)
        rules: dict[int, str] = {}
        for first in (True, False):  # each group gets one example before any gets two
            for index, group in enumerate(groups):
                if first or (group and self.connection.requests < self._last_request):
                    name, finding = group.pop(0 if first else len(group) // 2)
                    small, fully = self._shrunk(finding)
                    cut_short = fully and is_cut_short(self.conformance, small)
                    rule = ErrorKind.CUT_SHORT if cut_short else self.conformance.cases.suspects(small)[0]
                    rules.setdefault(index, rule)
                    examples[rule].append((name, small, fully))
                    cases[rule].add(name)
        for index, group in enumerate(groups):
            cases[rules[index]].update(name for name, _ in group)

        texts = {rule: rule.text for rule in (*ErrorKind, *self.conformance.spec.Rule)}
        for rule, text in texts.items():
            if rule in cases:
                report.failures.append(
                    Failure(str(rule), text, sorted(cases[rule]), self._best(examples[rule]))
                )
        known.apply(report)

    def _size(self, case: Case[S, M]) -> tuple[int, int]:
        return len(case.moves), len(" ".join(self.conformance.cases.show(case)).split())

    def _shrunk(self, finding: Finding[S, M]) -> tuple[Finding[S, M], bool]:
        if finding.check == "trouble" and finding.rule not in (*IN_STEP, ErrorKind.DIED):
            return finding, False
        self._limit = min(self.connection.requests + _REQUESTS_EACH, self._last_request)
        return shrink(self.conformance, finding, lambda case: self._attempt(self.conformance, case) or [])

    def _attempt(self, conformance: Conformance[R, S, M], case: Case[S, M]) -> list[Finding[S, M]] | None:
        if (
            self._hangs
            or self.connection.requests >= self._limit
            or self.connection.starts >= self._last_start
        ):
            raise Spent
        try:
            found = examine(conformance, self.connection, case)
        except NotSupported:
            return None
        self._hangs = any(finding.rule in TIME_OUTS for finding in found or ())
        return found

    def _best(self, shrunk: list[tuple[str, Finding[S, M], bool]]) -> list[Example]:
        """The smallest, and then those that are least like the ones before and not much longer."""
        shrunk.sort(key=lambda each: (not each[2], self._size(each[1].case)))
        seen, ranked = Counter[Hashable](), []
        for place, (name, finding, fully) in enumerate(shrunk):
            group = finding.move is not None and self.conformance.matching.group(finding.move)
            sort = finding.check in ("accepts", "lists"), finding.fields, group
            is_long = sum(self._size(finding.case)) > 3 * sum(self._size(shrunk[0][1].case)) + 15
            if not seen[sort, finding.case.level] and not is_long:
                ranked.append((seen[sort], place, name, finding, fully))
            seen.update([sort, (sort, finding.case.level)])
        return [self._example(*each[2:]) for each in sorted(ranked, key=lambda each: each[:2])[:_SHOWN_EACH]]

    def _example(self, name: str, finding: Finding[S, M], fully: bool) -> Example:
        case = finding.case
        command = ["cardproof", "conform", *self.arguments, "--case", name, *self.connection.arguments]
        switch, convention = (None, None) if finding.check == "trouble" else self._explanation(case)
        return Example(
            name,
            case.level,
            finding.check,
            finding.message,
            self.conformance.cases.show(case),
            [self.conformance.spec.write_move(move) for move in case.moves] if case.level == "round" else [],
            *finding.exchange,
            shrunk=fully,
            needs_order=fully and case.order > 0 and finding.check != "trouble",
            switch=switch,
            convention=convention,
            reproduce=shlex.join(command),
        )

    def _explanation(self, case: Case[S, M]) -> tuple[str | None, str | None]:
        """A switch, or else a convention, under which the engine would be right in this case."""
        conformance, self._limit = self.conformance, self.connection.requests + _REQUESTS_EACH
        make = self._make
        try:
            for setting in self._other_settings():
                try:
                    rules = conformance.game.amend(conformance.rules, [setting])
                    if self._passes(
                        make(conformance.game, rules, conformance.hello), conformance.cases.under(rules, case)
                    ):
                        return setting, None
                except BadInput:
                    continue  # the case is none under those rules
            for name, value in conformance.conventions.options:
                other = make(
                    conformance.game,
                    conformance.rules,
                    msgspec.structs.replace(conformance.hello, **{name: value}),
                )
                if other.hello != conformance.hello and self._passes(other, case):
                    return None, f'"{name}": {msgspec.json.encode(value).decode()}'
        except Spent:
            pass
        return None, None

    def _passes(self, conformance: Conformance[R, S, M], case: Case[S, M]) -> bool:
        return asks_last(conformance, case) and self._attempt(conformance, case) == []

    def _other_settings(self) -> Iterator[str]:
        rules = self.conformance.rules
        for name, now in fields_of(rules).items():
            values: list[object] = [
                getattr(variant, name) for variant in self.conformance.spec.VARIANTS.values()
            ]
            values += (
                [not now] if isinstance(now, bool) else list(type(now)) if isinstance(now, StrEnum) else []
            )
            for value in dict.fromkeys(values):
                if value != now:
                    yield f"{name}={('off', 'on')[value] if isinstance(value, bool) else value}"
