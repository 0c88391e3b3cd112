"""Groups many differences into a few causes, each with a shrunk example."""

from collections import Counter
from collections.abc import Callable, Hashable
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from itertools import combinations
from typing import Generic

from cardproof.core.parts import M, R, S
from cardproof.tools.conform import profiles
from cardproof.tools.conform.cases import Case, Finding, Results, course
from cardproof.tools.conform.comparison import is_cut_short
from cardproof.tools.conform.conformance import Conformance
from cardproof.tools.conform.errors import IN_STEP, ErrorKind
from cardproof.tools.conform.follow_up import Asking
from cardproof.tools.conform.profiles import Index, Profile, Traits, bits_of, places_in
from cardproof.tools.conform.shrinker import Spent, error_signature, is_same, shrink
from cardproof_spec.errors import IllegalMove

_REQUESTS_EACH = 2_500
_DIRECTIONS = {"lists": "accepts", "omits": "refuses"}


@dataclass(eq=False)
class Cause(Generic[S, M]):
    name: str  # the id of the case that the example came from
    example: Finding[S, M]
    rule: str
    shrunk: bool  # fully shrunk
    repeats: bool = True  # false if a rerun gave a different result
    profile: Profile | None = None
    members: list[int] = field(default_factory=list)  # indexes of its failures
    in_common: list[str] = field(default_factory=list)  # traits of the profile that all direct members have


def size_of(conformance: Conformance[R, S, M], case: Case[S, M]) -> tuple[int, int]:
    return len(case.moves), len(" ".join(conformance.cases.show(case)).split())


class CauseFinder(Generic[R, S, M]):
    """Shrinks a failure, learns what distinguishes it from passing moves, and groups similar failures."""

    def __init__(
        self,
        conformance: Conformance[R, S, M],
        results: Results[S, M],
        asking: Asking,
        has_time: Callable[[], bool],
    ) -> None:
        self._conformance, self._asking = conformance, asking
        self._names = [name for name, _, _ in results.failed]
        self._findings = [finding for _, _, finding in results.failed]
        self._traits = [self._traits_of(finding) for finding in self._findings]
        self._suspects = [conformance.cases.suspects(finding)[0] for finding in self._findings]
        self._symptoms = [self._symptom(finding) for finding in self._findings]
        self._failed = Index(self._traits)
        self._passed = Index(profiles.passed_moves(conformance, results, has_time))
        self._open = set(range(len(self._findings)))
        self._causes: list[Cause[S, M]] = []

    def causes(self, tell: Callable[[str], None]) -> list[Cause[S, M]]:
        for place in self._in_order():
            if place in self._open:
                tell(f"Shrinking: {len(self._causes):,} causes so far, {len(self._open):,} failures to go")
                self._trace(place)
        self._join()
        for cause in self._causes:
            cause.members.sort(key=lambda place: len(self._findings[place].case.moves))
            alike = [self._traits[place] for place in self._direct(cause)]
            traits = cause.profile.telling if cause.profile else []
            cause.in_common = [trait for trait in traits if all(trait in each for each in alike)]
        return self._causes

    def _in_order(self) -> list[int]:
        """Shortest first, but one of each kind before any second one, in case the request budget runs out."""
        levels, seen, turns = self._conformance.levels, Counter[Hashable](), {}

        def length(place: int) -> tuple[int, int, int]:
            finding = self._findings[place]
            hand = finding.exchange[0].get("hand") or finding.exchange[0].get("cards") or ()
            return len(finding.case.moves), levels.index(finding.case.level), len(hand)

        for place in sorted(self._open, key=length):
            sort = self._symptoms[place], self._suspects[place], self._findings[place].case.level
            turns[place] = seen[sort]
            seen[sort] += 1
        return sorted(turns, key=turns.__getitem__)

    def _trace(self, place: int) -> None:
        finding = self._findings[place]
        new = self._shrunk(self._names[place], finding)
        traits = self._traits_of(new.example)
        cause = next((each for each in self._causes if self._explains(each, new, traits)), None)
        if cause is None:
            self._causes.append(cause := new)
            if new.rule != ErrorKind.CUT_SHORT:
                # The shrunk case's extra traits are artefacts, unless it is a different failure.
                is_akin = not self._symptom(new.example).isdisjoint(self._symptoms[place])
                kept = traits & self._traits[place] if is_akin else traits
                cause.profile = self._claim(cause, new.example, kept, self._suspects[place])
        if place in self._open:  # it is another symptom of the cause, which others may share
            self._claim(cause, finding, self._traits[place], self._suspects[place])
        if place in self._open:
            self._open.remove(place)
            cause.members.append(place)

    def _join(self) -> None:
        """Merges two causes under one rule if the traits that they share nearly always lead to failure."""
        for one, other in combinations([each for each in self._causes if each.profile and each.members], 2):
            symptom = self._symptom(one.example)
            is_akin = one.rule == other.rule and not symptom.isdisjoint(self._symptom(other.example))
            if is_akin and one in self._causes and other in self._causes:
                direct = self._direct(one) + self._direct(other)
                shared = frozenset.intersection(*(self._traits[place] for place in direct))
                profile = self._learn(one.example, shared, direct)
                # Also merge if the later profile, which had more data, fits the earlier example.
                if (
                    not profile.is_sharp
                    and other.profile
                    and other.profile.fits(self._traits_of(one.example))
                ):
                    profile = other.profile
                if profile.is_sharp:
                    one.members, one.profile = one.members + other.members, profile
                    self._causes.remove(other)

    def _direct(self, cause: Cause[S, M]) -> list[int]:
        """The members with the example's own symptom, not its consequences. Failing that, all members."""
        symptom = self._symptom(cause.example)
        return [place for place in cause.members if symptom & self._symptoms[place]] or cause.members

    def _learn(self, seed: Finding[S, M], traits: Traits, failures: list[int]) -> Profile:
        levels = ("round", "score") if seed.check == "differs" else self._conformance.levels
        passed = profiles.at_levels(self._passed, levels)
        return profiles.learn(traits, self._failed, bits_of(failures), self._passed, passed)

    def _claim(self, cause: Cause[S, M], seed: Finding[S, M], traits: Traits, suspect: str) -> Profile | None:
        """Assigns the failures that resemble this one to the cause."""
        profile, symptom = None, self._symptom(seed)
        alike = [place for place in self._open if not symptom.isdisjoint(self._symptoms[place])]
        if seed.check not in ("trouble", "changes"):
            profile = self._learn(seed, traits, alike)
            alike = places_in(self._failed.having(profile.traits) & bits_of(alike))
            if not profile.is_sharp:  # the traits predict poorly, so similarity is weaker evidence
                alike = [place for place in alike if self._suspects[place] in (suspect, cause.rule)]
        self._open.difference_update(alike)
        cause.members += alike
        return profile

    def _explains(self, cause: Cause[S, M], new: Cause[S, M], traits: Traits) -> bool:
        if self._symptom(cause.example).isdisjoint(self._symptom(new.example)):
            return False
        if cause.profile and cause.profile.fits(traits):
            return cause.profile.is_sharp or cause.rule == new.rule
        return cause.rule == new.rule and (not cause.profile or not new.shrunk)

    def _traits_of(self, finding: Finding[S, M]) -> Traits:
        if finding.check in ("trouble", "changes"):
            return frozenset()
        return profiles.traits_of(self._conformance, finding)

    def _symptom(self, finding: Finding[S, M]) -> frozenset[Hashable]:
        """Failures that share no symptom are not compared."""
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
        attempt = partial(self._asking.attempt, conformance)
        if finding.check != "trouble" or finding.rule in (*IN_STEP, ErrorKind.DIED):
            self._asking.allow(_REQUESTS_EACH)
            with suppress(Spent):
                if repeats := any(is_same(finding, again) for again in attempt(finding.case) or ()):
                    finding, fully = shrink(conformance, finding, attempt)
                    if root := self._root(finding):
                        finding, fully = shrink(conformance, root, attempt)
        cut_short = fully and is_cut_short(conformance, finding)
        rule = ErrorKind.CUT_SHORT if cut_short else conformance.cases.suspects(finding)[0]
        return Cause(name, finding, rule, fully, repeats)

    def _root(self, finding: Finding[S, M]) -> Finding[S, M] | None:
        for case in self._conformance.cases.roots(finding):
            if case.level in self._conformance.hello.levels:
                for root in self._asking.attempt(self._conformance, case) or ():
                    if root.check != "trouble":
                        return root
        return None
