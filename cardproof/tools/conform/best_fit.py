"""Finds the switches and conventions that best fit an engine, by rerunning cases under each."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from enum import StrEnum
from functools import partial
from itertools import islice
from typing import Generic

import msgspec

from cardproof.base.values import fields_of
from cardproof.core.parts import M, R, S
from cardproof.tools.conform.cases import Case, Finding, Results, legal_steps
from cardproof.tools.conform.causes import Cause
from cardproof.tools.conform.conformance import Conformance, MakeConformance
from cardproof.tools.conform.follow_up import Asking
from cardproof.tools.conform.levels import moves_unasked, queries
from cardproof_spec.errors import BadInput

_FROM_A_CAUSE, _SCREENED = 10, 2  # failing cases
_FROM_A_LEVEL = 25  # passing cases, plus as many again that a switch affects
_SEARCHED = {"list": 2_500, "round": 300}  # passing cases in which those are looked for; elsewhere all
_NEARLY_ALL, _MANY = 0.8, 0.3  # of a cause's cases: those fixed, and those that need one change
_SMALL = 20  # smaller numbers are tried at their neighbours; the game guesses larger ones
_MENDED_FOR_EACH_BROKEN = 4


@dataclass(frozen=True)
class Amendment:
    name: str
    value: object
    is_switch: bool

    def __str__(self) -> str:
        if not self.is_switch:
            return f'"{self.name}": {msgspec.json.encode(self.value).decode()}'
        return f"{self.name}={('off', 'on')[self.value] if isinstance(self.value, bool) else self.value}"


@dataclass(frozen=True)
class _Mark(Generic[S, M]):
    """The result of a case. A round that fails later is better, since the engine may differ in two ways."""

    moves_left: int
    finding: Finding[S, M] | None

    def beats(self, other: "_Mark[S, M]") -> bool:
        return bool(other.finding) and (self.moves_left, bool(self.finding)) < (other.moves_left, True)


@dataclass(frozen=True)
class Fit(Generic[R, S, M]):
    conformance: Conformance[R, S, M]
    changes: Sequence[Amendment]
    explained: Mapping[Cause[S, M], Sequence[Amendment]]  # each by the changes that it needs
    asked: int  # cases run under both the declared settings and these
    failed_before: int
    failed_after: int


Amendments = tuple[Amendment, ...]


class Fitting(Generic[R, S, M]):
    """A greedy search. A case that a change excludes does not count, so hiding failures gains nothing."""

    def __init__(
        self,
        conformance: Conformance[R, S, M],
        make: MakeConformance[R, S, M],
        asking: Asking,
        results: Results[S, M],
        causes: Sequence[Cause[S, M]],
    ) -> None:
        self._declared, self._make, self._asking = conformance, make, asking
        self._failing: dict[Cause[S, M], list[Case[S, M]]] = {}
        firsts = {name: finding for name, _, finding in reversed(results.failed)}
        for cause in causes:
            if (
                cause.repeats
                and cause.example.check != "changes"
                and (cause.shrunk or cause.example.check != "trouble")
            ):
                members = cause.members[:: 1 + (len(cause.members) - 1) // _FROM_A_CAUSE]
                failed = [results.failed[place] for place in members]
                # A round continues past its first fault, since the next one may reveal another difference.
                cases = [
                    whole if firsts[name] is each and whole.level == "round" else each.case
                    for name, whole, each in failed
                ]
                self._failing[cause] = list(dict.fromkeys([cause.example.case, *cases]))
        self._all_failing = dict.fromkeys(case for cases in self._failing.values() for case in cases)
        self._passing: dict[str, list[Case[S, M]]] = defaultdict(list)
        for case in results.right_so_far():
            self._passing[case.level].append(case)
        self._marks: dict[tuple[Amendments, Case[S, M]], _Mark[S, M] | None] = {}
        self._under: dict[Amendments, Conformance[R, S, M]] = {(): conformance}
        self._screened: dict[Case[S, M], set[str]] = defaultdict(set)
        self._tried: dict[Amendment, bool] = {}  # and whether it fixed anything
        self._controls: dict[Case[S, M], None] = {}

    def best(self, tell: Callable[[str], None]) -> Fit[R, S, M] | None:
        """None if what the engine declares fits best. Raises Spent."""
        changes: Amendments = ()
        while change := self._next_change(changes, tell):
            changes += (change,)
        explained = self._explained(changes)
        kept = tuple(change for change in changes if any(change in needs for needs in explained.values()))
        if not kept:
            return None
        cases = dict.fromkeys([*self._all_failing, *self._controls])
        before, after = ([self._mark(each, case) for case in cases] for each in ((), kept))
        pairs = [(old.finding, new.finding) for old, new in zip(before, after, strict=True) if old and new]
        failed = [sum(pair[side] is not None for pair in pairs) for side in (0, 1)]
        return Fit(self.under(kept), kept, explained, len(pairs), *failed)

    def under(self, changes: Amendments) -> Conformance[R, S, M]:
        if changes not in self._under:
            declared = self._declared
            rules = declared.game.amend(declared.rules, [str(each) for each in changes if each.is_switch])
            conventions = {each.name: each.value for each in changes if not each.is_switch}
            hello = msgspec.structs.replace(declared.hello, **conventions)
            self._under[changes] = self._make(declared.game, rules, hello)
        return self._under[changes]

    def _next_change(self, changes: Amendments, tell: Callable[[str], None]) -> Amendment | None:
        failing = [
            [(case, mark.finding) for case in cases if (mark := self._mark(changes, case)) and mark.finding]
            for cases in self._failing.values()
        ]
        # A failure that the last change did not affect has already been tried with every candidate.
        screen = [
            case
            for each in failing
            for case, finding in each[:_SCREENED]
            if finding.message not in self._screened[case]
        ]
        for case, finding in (pair for each in failing for pair in each[:_SCREENED]):
            self._screened[case].add(finding.message)
        gains = {}
        for change in self._candidates(changes, [finding for each in failing for _, finding in each]):
            tell(f"Trying {change}")
            tried = (
                screen
                if change in self._tried
                else [case for each in failing for case, _ in each[:_SCREENED]]
            )
            if self._tried.get(change) or any(
                self._gains(changes, (*changes, change), case) for case in tried
            ):
                cases = [case for each in failing for case, _ in each]
                gains[change] = sum(self._gains(changes, (*changes, change), case) for case in cases)
            self._tried[change] = bool(gains.get(change))
        for change in sorted(filter(gains.get, gains), key=lambda change: -gains[change]):
            tell(f"Confirming {change}")
            trial = (*changes, change)
            controls = self._controls_for(changes, change)
            cases = [*controls, *self._all_failing]
            if gains[change] > _MENDED_FOR_EACH_BROKEN * sum(
                self._loses(changes, trial, case) for case in cases
            ):
                self._controls |= dict.fromkeys(controls)
                return change
            self._tried[change] = False
        return None

    def _candidates(self, changes: Amendments, findings: Sequence[Finding[S, M]]) -> list[Amendment]:
        now = self.under(changes)
        if not findings:
            return []
        found = [Amendment(name, value, True) for name, value in _other_values(now)]
        guesses = now.conventions.guesses(findings, partial(self._asking.attempt, now))
        current = {**fields_of(now.rules), **now.declared}
        found += [
            Amendment(name, value, name not in now.declared)
            for name, value in (*guesses, *now.conventions.options)
            if value != current[name]
        ]
        return [
            change for change in dict.fromkeys(found) if all(change.name != each.name for each in changes)
        ]

    def _controls_for(self, changes: Amendments, change: Amendment) -> list[Case[S, M]]:
        """Cases that passed, as controls. A change may affect only a few, so those are searched for."""
        controls, both = [], (changes, (*changes, change))
        levels = {case.level for case in self._all_failing if self._gains(*both, case)}
        for level, cases in self._passing.items():
            controls += cases[:_FROM_A_LEVEL]
            if level in levels and (change.is_switch or level == "round"):
                searched = (case for case in cases[: _SEARCHED.get(level)] if not self._asking.is_spent)
                telling = (
                    case for case in searched if self._rulings(both[0], case) != self._rulings(both[1], case)
                )
                controls += islice(telling, _FROM_A_LEVEL)
        return controls

    def _rulings(self, changes: Amendments, case: Case[S, M]) -> object:
        """The spec's rulings on a case, ignoring the rules stored in its states."""
        other = self.under(changes)
        with suppress(BadInput):
            case = self._recast(changes, case)
            if case.level == "list":
                return other.conventions.must_list(case.start, case.seat)
            if case.level == "name" and other.naming:
                return other.naming.readings(case.start, case.moves[0])
            if case.level == "round":
                asked = list(queries(other, case))
                return (
                    [query.request.get("move") for query in asked],
                    [query.expected() for query in asked[-1:]],
                    len(legal_steps(other.spec, case)),
                )
            return [other.wire.facts(step.after) for step in legal_steps(other.spec, case)]
        return None

    def _recast(self, changes: Amendments, case: Case[S, M]) -> Case[S, M]:
        rules = self.under(changes).rules
        if rules == self._declared.rules:
            return case
        if case in self._all_failing:
            return self._declared.cases.under(rules, case)
        # A control keeps its start, since an adapter that loads whatever it is sent would fit any other.
        return replace(self._declared.cases.under(rules, replace(case, deal=None)), deal=case.deal)

    def _mark(self, changes: Amendments, case: Case[S, M]) -> _Mark[S, M] | None:
        """None if these changes make the case invalid, or it is not run."""
        if (changes, case) not in self._marks:
            mark = None
            with suppress(BadInput):
                other, recast = self.under(changes), self._recast(changes, case)
                if found := self._asking.attempt(other, recast):
                    begun = other.conventions.adapt(recast) or recast
                    left = len(begun.moves) - len(found[0].case.moves) if case.level == "round" else 0
                    mark = _Mark(left, found[0])
                elif found is not None:
                    mark = _Mark[S, M](moves_unasked(other, recast) or 0, None)
            self._marks[changes, case] = mark
        return self._marks[changes, case]

    def _gains(self, old: Amendments, new: Amendments, case: Case[S, M]) -> bool:
        before, after = self._mark(old, case), self._mark(new, case)
        return bool(before and after and after.beats(before))

    def _loses(self, old: Amendments, new: Amendments, case: Case[S, M]) -> bool:
        after = self._mark(new, case)
        if not after or not after.finding or not (before := self._mark(old, case)):
            return False
        return not before.finding or before.beats(after)

    def _explained(self, changes: Amendments) -> dict[Cause[S, M], list[Amendment]]:
        """A change that fixes only some cases of a cause is a coincidence, and does not count."""
        explained = {}
        for cause, cases in self._failing.items():
            asked = [case for case in cases if changes and self._mark(changes, case)]
            mended = [case for case in asked if self._gains((), changes, case)]
            if mended and len(mended) >= _NEARLY_ALL * len(asked):
                without = {change: tuple(each for each in changes if each != change) for change in changes}
                needing = {
                    change: [case for case in mended if self._gains(without[change], changes, case)]
                    for change in changes
                }
                needs = [
                    change
                    for change, found in needing.items()
                    if len(found) >= _MANY * len(mended) or cause.example.case in found
                ]
                if needs:
                    explained[cause] = needs
        return explained


def _other_values(conformance: Conformance[R, S, M]) -> Iterator[tuple[str, object]]:
    for name, now in fields_of(conformance.rules).items():
        values: list[object] = [getattr(variant, name) for variant in conformance.spec.VARIANTS.values()]
        if isinstance(now, bool):
            values.append(not now)
        elif isinstance(now, StrEnum):
            values += type(now)
        elif isinstance(now, int) and now < _SMALL:
            values += [now - 1, now + 1, now + 2]
        yield from ((name, value) for value in values if value != now)
