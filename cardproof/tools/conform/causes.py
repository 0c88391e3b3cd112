"""Groups many differences into a few causes, each with a shrunk example.

The grouping rests on experiments. Failures that look alike form a batch, and some of each batch are shrunk
and traced to their roots. Those that end in examples with the same gist have one cause. What the budget did
not reach stays apart, in untraced groups.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from itertools import chain, combinations, zip_longest
from typing import Generic

from cardproof.core.parts import M, R, S
from cardproof.tools.conform import profiles
from cardproof.tools.conform.cases import Case, Finding, Results, course
from cardproof.tools.conform.comparison import is_cut_short
from cardproof.tools.conform.conformance import Conformance
from cardproof.tools.conform.errors import IN_STEP, ErrorKind
from cardproof.tools.conform.follow_up import Asking
from cardproof.tools.conform.profiles import Index, Traits, bits_of
from cardproof.tools.conform.shrinker import Spent, error_signature, is_same, shrink
from cardproof_spec.cards import Card
from cardproof_spec.errors import IllegalMove

_REQUESTS_EACH = 2_500
_DEEPEST_ROOT = 4
_MOST_TRACED = 12  # in a batch; more in a larger one, and in one that turns out to have several causes
_WELL_SAMPLED = 200  # moves that the engine got right
_DIRECTIONS = {"lists": "accepts", "omits": "refuses"}
_UNRULED = ("trouble", "changes")  # the checks that concern no rule of the game


@dataclass(eq=False)
class Cause(Generic[S, M]):
    name: str  # the id of the case that the example came from
    example: Finding[S, M]
    rule: str
    shrunk: bool  # fully shrunk
    repeats: bool = True  # false if a rerun gave a different result
    members: list[int] = field(default_factory=list)  # indexes of its failures
    broken: set[str] = field(default_factory=set)  # by failures that were traced to it on their own cards
    in_common: list[str] = field(default_factory=list)  # traits that set its direct members apart


def size_of(conformance: Conformance[R, S, M], case: Case[S, M]) -> tuple[int, int]:
    return len(case.moves), len(" ".join(conformance.cases.show(case)).split())


class CauseFinder(Generic[R, S, M]):
    def __init__(
        self,
        conformance: Conformance[R, S, M],
        results: Results[S, M],
        asking: Asking,
        has_time: Callable[[], bool],
    ) -> None:
        self._conformance, self._results, self._asking, self._has_time = (
            conformance,
            results,
            asking,
            has_time,
        )
        self._findings = [finding for _, _, finding in results.failed]
        self._traits = [self._traits_of(finding) for finding in self._findings]
        self._symptoms = [self._symptom(finding) for finding in self._findings]
        self._by_gist: dict[Hashable, Cause[S, M]] = {}
        self._untraced: dict[Hashable, Cause[S, M]] = {}  # by gist too
        self._traced: dict[int, Cause[S, M]] = {}
        self._finished: set[int] = set()  # the first failure of each batch that was traced enough

    def causes(self, tell: Callable[[str], None]) -> list[Cause[S, M]]:
        batches = self._batches()
        # Every batch has a turn before any has a second, in case the budget runs out.
        for _ in chain.from_iterable(zip_longest(*map(self._tracing, batches))):
            tell(f"Shrinking: {len(self._by_gist):,} causes so far, from {len(self._traced):,} failures")
        for batch in batches:
            self._assign(batch)
        causes = [cause for cause in (*self._by_gist.values(), *self._untraced.values()) if cause.members]
        tell("Comparing the failures with what passed")
        passed = Index(profiles.passed_moves(self._conformance, self._results, self._has_time))
        if self._has_time():  # else the sample is incomplete, and would make any trait look telling
            self._join(causes, passed)
            failed = Index(self._traits)
            for cause in causes:
                cause.in_common = self._in_common(cause, failed, passed)
        for cause in causes:
            cause.members.sort(key=lambda place: len(self._findings[place].case.moves))
        return causes

    def _batches(self) -> list[list[int]]:
        """Shortest first, but one of each symptom and rule before any second one."""
        levels, batches = self._conformance.levels, defaultdict[tuple[Hashable, Hashable], list[int]](list)

        def length(place: int) -> tuple[int, int, int]:
            finding = self._findings[place]
            hand = finding.exchange[0].get("hand") or finding.exchange[0].get("cards") or ()
            return len(finding.case.moves), levels.index(finding.case.level), len(hand)

        for place in sorted(range(len(self._findings)), key=length):
            finding = self._findings[place]
            batches[(self._symptoms[place], finding.rule), self._gist(finding)].append(place)
        seen, turns = Counter[Hashable](), {}
        for sort, gist in batches:
            turns[sort, gist] = seen[sort]
            seen[sort] += 1
        return [batches[key] for key in sorted(turns, key=turns.__getitem__)]

    def _tracing(self, batch: Sequence[int]) -> Iterator[int]:
        """Traces the shortest, and then each time the failure that is least like those traced so far."""
        likeness, found = dict.fromkeys(batch, 0.0), set[Cause[S, M]]()
        for done in range(1, _MOST_TRACED + 1):
            place = min(likeness, key=likeness.__getitem__)
            if (cause := self._trace(place)) is None:
                return
            found.add(cause)
            yield place
            del likeness[place]
            enough = len(batch).bit_length() // 2 + 3 * (len(found) - 1)
            if not likeness or done >= enough or self._findings[place].check in _UNRULED:
                break
            likeness = {other: max(most, self._likeness(place, other)) for other, most in likeness.items()}
        self._finished.add(batch[0])

    def _likeness(self, one: int, other: int) -> float:
        return len(self._traits[one] & self._traits[other]) / (
            len(self._traits[one] | self._traits[other]) or 1
        )

    def _trace(self, place: int) -> Cause[S, M] | None:
        """None if the budget ran out first."""
        if self._asking.is_spent:
            return None
        finding = self._findings[place]
        new = self._shrunk(self._results.failed[place][0], finding)
        if self._asking.is_spent and not new.shrunk:
            self._untraced.setdefault(self._gist(finding), new)
            return None
        gist = new.rule if new.rule == ErrorKind.CUT_SHORT else self._gist(new.example)
        self._traced[place] = cause = self._by_gist.setdefault(gist, new)
        if new.shrunk and not cause.shrunk:
            cause.name, cause.example, cause.rule = new.name, new.example, new.rule
            cause.shrunk = cause.repeats = True
        if new is not cause:
            cause.broken |= new.broken
        return cause

    def _assign(self, batch: Sequence[int]) -> None:
        """A failure goes with the likest one of its batch that was traced, if enough of them were."""
        traced = [place for place in batch if place in self._traced]
        for place in batch:
            if place in self._traced:
                cause = self._traced[place]
            elif batch[0] in self._finished:
                cause = self._traced[max(traced, key=partial(self._likeness, place))]
            else:
                cause = self._untraced_group(place)
            cause.members.append(place)

    def _untraced_group(self, place: int) -> Cause[S, M]:
        name, _, finding = self._results.failed[place]
        if (gist := self._gist(finding)) not in self._untraced:
            rule = self._conformance.cases.suspects(finding)[0]
            self._untraced[gist] = Cause(name, finding, rule, shrunk=False)
        return self._untraced[gist]

    def _join(self, causes: list[Cause[S, M]], passed: Index) -> None:
        """Merges two causes under one rule if the engine is hardly ever right on their shared traits."""
        ruled = [cause for cause in causes if cause.shrunk and cause.example.check not in _UNRULED]
        for one, other in combinations(ruled, 2):
            is_akin = one.rule == other.rule and self._symptom(one.example) & self._symptom(other.example)
            if is_akin and one in causes and other in causes:
                each = self._direct(one), self._direct(other)
                shared = frozenset.intersection(*(self._traits[place] for part in each for place in part))
                right = self._comparable(one, passed)
                against = (passed.having(profiles.at_any_level(shared)) & right).bit_count()
                if right.bit_count() >= _WELL_SAMPLED and profiles.is_rare(against, *map(len, each)):
                    one.members += other.members
                    causes.remove(other)

    def _in_common(self, cause: Cause[S, M], failed: Index, passed: Index) -> list[str]:
        direct = self._direct(cause)
        shared = self._traits_of(cause.example).intersection(*(self._traits[place] for place in direct))
        return profiles.telling(shared, failed, bits_of(direct), passed, self._comparable(cause, passed))

    def _comparable(self, cause: Cause[S, M], passed: Index) -> int:
        levels = ("round", "score") if cause.example.check == "differs" else self._conformance.levels
        return profiles.at_levels(passed, levels)

    def _direct(self, cause: Cause[S, M]) -> list[int]:
        """The members with the example's own symptom, not its consequences. Failing that, all members."""
        symptom, rule = self._symptom(cause.example), cause.example.rule
        alike = [place for place in cause.members if symptom & self._symptoms[place]]
        return [place for place in alike if self._findings[place].rule == rule] or alike or cause.members

    def _gist(self, finding: Finding[S, M]) -> Hashable:
        if finding.check in _UNRULED:
            return self._symptom(finding)
        cases, direction = self._conformance.cases, _DIRECTIONS.get(finding.check, finding.check)
        return cases.gist(finding, direction, cases.suspects(finding)[0])

    def _traits_of(self, finding: Finding[S, M]) -> Traits:
        return frozenset() if finding.check in _UNRULED else profiles.traits_of(self._conformance, finding)

    def _symptom(self, finding: Finding[S, M]) -> frozenset[Hashable]:
        if finding.check == "trouble":
            return frozenset([(finding.rule, error_signature(finding))])
        if finding.check == "changes":
            steps = list(course(self._conformance.spec, finding.case))
            suspects = steps[-1:] if finding.fields else steps[:-1]
            return frozenset(
                type(move).__name__ for _, move, after in suspects if isinstance(after, IllegalMove)
            )
        return frozenset(finding.fields or [_DIRECTIONS.get(finding.check, finding.check)])

    def _shrunk(self, name: str, finding: Finding[S, M]) -> Cause[S, M]:
        conformance, fully, repeats = self._conformance, False, True
        steps: list[Finding[S, M]] = []
        attempt = partial(self._asking.attempt, conformance)
        if finding.check != "trouble" or finding.rule in (*IN_STEP, ErrorKind.DIED):
            self._asking.allow(_REQUESTS_EACH)
            with suppress(Spent):
                if repeats := any(is_same(finding, again) for again in attempt(finding.case) or ()):
                    for simpler in self._ever_simpler(finding):
                        finding, fully = simpler
                        steps.append(finding)
        cut_short = fully and is_cut_short(conformance, finding)
        rule = ErrorKind.CUT_SHORT if cut_short else conformance.cases.suspects(finding)[0]
        # A root with other cards is only an analogy, and may fail through another bug.
        disputed = set(conformance.spec.cards_of(finding.move)) if finding.move else set()
        broken = {str(each.rule) for each in steps if fully and each.rule and disputed <= self._cards(each)}
        return Cause(name, finding, rule, fully, repeats, broken=broken)

    def _cards(self, finding: Finding[S, M]) -> set[Card]:
        return {card for zone in self._conformance.spec.zones(finding.before) for card in zone.cards}

    def _ever_simpler(self, finding: Finding[S, M]) -> Iterator[tuple[Finding[S, M], bool]]:
        """The failure and then each root, shrunk, and whether fully."""
        if finding.case.is_shrunk:
            yield finding, True
            return
        root: Finding[S, M] | None = finding
        for _ in range(_DEEPEST_ROOT):
            if root:
                yield (
                    shrunk := shrink(
                        self._conformance, root, partial(self._asking.attempt, self._conformance)
                    )
                )
                root = self._root(shrunk[0]) if shrunk[1] and root.check not in _UNRULED else None

    def _root(self, finding: Finding[S, M]) -> Finding[S, M] | None:
        for case in self._conformance.cases.roots(finding):
            if case.level in self._conformance.hello.levels:
                for root in self._asking.attempt(self._conformance, case) or ():
                    if root.check != "trouble":
                        return root
        return None
