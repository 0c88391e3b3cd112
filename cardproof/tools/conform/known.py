"""The known-failures file: on each line a case, or a rule and perhaps its number of cases."""

import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from cardproof.base.files import opened, read_whole
from cardproof.base.text import count
from cardproof.core.parts import M, R, S
from cardproof.tools.conform.cases import Case
from cardproof.tools.conform.errors import ErrorKind
from cardproof.tools.conform.protocol import LEVELS
from cardproof.tools.conform.report import Report
from cardproof_spec.errors import BadInput
from cardproof_spec.interface import Spec
from cardproof_spec.text import choose, quote, read_number, within, words

_CASE = re.compile(f"({'|'.join(LEVELS)})-[0-9a-f]{{10}}")
_ENTRY = re.compile(r"(=|[^\s=:]+)(?:[ =:]+(\d+)(?: cases?)?(?!\S))?")
_THOUSANDS = re.compile(r"(?<=\d),(?=\d{3}\b)")
_EDITION = 3  # the latest of any family of cases
_MARK = "# cases of edition {}"


def case_id(text: str) -> str:
    if not _CASE.fullmatch(name := " ".join(words(text))):
        raise BadInput(f"{quote(text)} is not the id of a case, which looks like list-0123456789")
    return name


@dataclass(frozen=True)
class Known:
    cases: Collection[str] = ()
    rules: Mapping[str, int | None] = field(default_factory=dict)  # with the number of cases, if pinned
    edition: int = 1  # of the cases, when the file was written

    def predates(self, case: Case[S, M]) -> bool:
        return bool(self.cases) and case.edition > self.edition

    @classmethod
    def read(cls, path: Path, spec: Spec[R, S, M]) -> "Known":
        cases, rules = set[str](), dict[str, int | None]()
        with opened(path) as text, within(str(path)):
            lines = read_whole(text).split("\n")
            for number, line in enumerate(lines, start=1):
                with within(f"line {number}"):
                    entries = " ".join(words(_THOUSANDS.sub("", line.partition("#")[0].replace("\x1a", ""))))
                    for word, pin in _ENTRY.findall(entries):
                        if word.partition("-")[0] in LEVELS:
                            cases.add(case_id(f"{word} {pin}".strip()))
                            continue
                        rule = str(choose(word, [*spec.Rule, *ErrorKind], "rule"))
                        pinned = read_number(pin, 1, 10**8, "a number of cases") if pin else rules.get(rule)
                        if rules.get(rule) not in (None, pinned):
                            raise BadInput(f"{rule} is pinned both at {rules[rule]} and at {pinned}")
                        rules[rule] = pinned
        marked = [each for each in range(_EDITION + 1) if _MARK.format(each) in map(str.strip, lines)]
        return cls(cases, rules, max(marked, default=1))

    def apply(
        self,
        report: Report,
        carried: Collection[str] = (),
        added: Collection[str] = (),
        suspected: Collection[str] = (),
    ) -> None:
        """Removes the listed failures from a report, and notes listed entries that did not fail.

        The file may predate the `added` cases; the `carried` ones share a cause with a case that it lists. It
        may also name a rule that is still `suspected`, but whose cases now appear under their cause's rule.
        """
        verdicts = {name: report.verdicts.get(name) for name in sorted(self.cases)}
        listed = [failure for failure in report.failures if failure.rule in self.rules]
        found = {failure.rule: len(failure.cases) for failure in listed}
        for failure in listed:
            if self.rules[failure.rule] == (older := len(set(failure.cases).difference(added))):
                found[failure.rule] = older
        waived = [each for each in listed if found[each.rule] <= (self.rules[each.rule] or found[each.rule])]
        report.failures = [failure for failure in report.failures if failure not in waived]
        failed = [name for name, verdict in verdicts.items() if verdict in ("failed", "unanswered")]
        report.known = sorted({*failed, *carried, *(name for failure in waived for name in failure.cases)})
        report.known_rules = found
        report.now_passing = [name for name, verdict in verdicts.items() if verdict == "passed"]
        moved = [rule for rule in self.rules if rule not in found and rule in suspected]
        mended = [rule for rule, pinned in self.rules.items() if found.get(rule, 0) < (pinned or 1)]
        report.now_passing += sorted(set(mended).difference(moved)) if report.whole else []
        report.notes += [self._covers(*each) for each in found.items()]
        report.notes += [
            f"No cause is attributed to the known rule {rule}, but some failures involve it."
            for rule in moved
        ]
        if carried:
            report.notes.append(
                f"{count(len(carried), 'case')} added since the known-failures file was written failed by "
                "the cause of one that it lists, and count as known. --write-known would list them."
            )
        if unseen := len(verdicts) - len(failed) - sum(v == "passed" for v in verdicts.values()):
            report.notes.append(f"This run did not check {unseen:,} of the cases listed as known.")

    def _covers(self, rule: str, cases: int) -> str:
        covers, pinned = f"The known rule {rule} covers {count(cases, 'case')}", self.rules[rule]
        if pinned is None:
            return f"{covers}, and would hide any more. To pin that number, write: {rule} {cases}"
        return f"{covers}, " + ("as pinned." if cases == pinned else f"but is pinned at {pinned:,}.")


def known_text(report: Report) -> str:
    lines = [f"# Known failures of a {report.game} engine, for cardproof conform --known."]
    lines.append(_MARK.format(_EDITION))
    for failure in report.failures:
        lines += ["", f"# {failure.rule}", *failure.cases]
    return "\n".join(lines) + "\n"
