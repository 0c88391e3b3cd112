"""The few traits that distinguish a failure from the moves that the engine gets right.

This is the covering step of rule learning: of the traits that the failures share, keep taking the most
informative until no passing move has them all. A set of moves is an int, with a bit for each.
"""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import islice

from cardproof.core.parts import M, R, S
from cardproof.tools.conform.cases import Case, Finding, Results, course, verdict
from cardproof.tools.conform.conformance import Conformance
from cardproof.tools.conform.plain import type_of
from cardproof_spec.errors import BadInput, IllegalMove

Traits = frozenset[str]
Moment = tuple[S, M, S | IllegalMove, M | None]  # a move, its outcome, and the legal move before it

LEGAL, ILLEGAL = "a legal move", "an illegal move"
_LEVEL, _TYPE, _RULE = "the level ", "a move of type ", "against "
_PASSED_IN_A_LEVEL, _FROM_A_LIST = 12_000, 8  # moves
_BEYOND_CHANCE = 8  # chi-squared threshold for p = 0.005
_WELL_ATTESTED = 4  # failures


class Index:
    def __init__(self, rows: Iterable[Traits]) -> None:
        places: dict[str, list[int]] = defaultdict(list)
        size = 0
        for size, row in enumerate(rows, start=1):
            for trait in row:
                places[trait].append(size - 1)
        self._all = (1 << size) - 1
        self._bits = {trait: bits_of(found) for trait, found in places.items()}

    def having(self, traits: Iterable[str]) -> int:
        found = self._all
        for trait in traits:
            found &= self._bits.get(trait, 0)
        return found


def bits_of(places: Collection[int]) -> int:
    flags = bytearray(max(places, default=0) // 8 + 1)
    for place in places:
        flags[place >> 3] |= 1 << (place & 7)
    return int.from_bytes(flags, "little")


def is_rare(passes: int, *failures: int) -> bool:
    """Whether so few passes leave the traits a good predictor, even beside the smaller group of failures."""
    return passes <= min(sum(failures) / 10, min(failures) / 2) and sum(failures) > _WELL_ATTESTED


def at_any_level(traits: Iterable[str]) -> list[str]:
    return [trait for trait in traits if not trait.startswith(_LEVEL)]


def telling(seed: Traits, failed: Index, failures: int, passed: Index, candidates: int) -> list[str]:
    """Those that the report does not state anyway. `failures` and `candidates` are the moves that count."""

    def counts(traits: Sequence[str]) -> tuple[int, int]:
        wrong, right = failed.having(traits) & failures, passed.having(traits) & candidates
        return wrong.bit_count(), right.bit_count()

    given = sorted(trait for trait in seed if trait.startswith((LEGAL, ILLEGAL, _TYPE, _RULE, _LEVEL)))
    chosen: list[str] = []
    while (now := counts(given + chosen))[1]:
        splits = {trait: counts([*given, *chosen, trait]) for trait in sorted(seed)}
        fewer = {trait: then[1] for trait, then in splits.items() if _chi_squared(now, then) > _BEYOND_CHANCE}
        if not fewer:
            break
        chosen.append(min(fewer, key=fewer.__getitem__))
    for trait in list(chosen):  # a later one may have made it needless
        rest = [other for other in chosen if other != trait]
        chosen = rest if counts(given + rest) == counts(given + chosen) else chosen
    return chosen


def _chi_squared(whole: tuple[int, int], part: tuple[int, int]) -> float:
    (a, b), (c, d) = part, (whole[0] - part[0], whole[1] - part[1])
    return sum(whole) * (a * d - b * c) ** 2 / max(1, (a + b) * (c + d) * whole[0] * whole[1])


def traits_of(conformance: Conformance[R, S, M], finding: Finding[S, M]) -> Traits:
    """The traits of the disputed move."""
    with suppress(BadInput):  # an entry in the engine's list may be ambiguous
        for moment in list(_moments(conformance, finding.case))[-1:]:
            return _traits(conformance, finding.case, moment)
    return frozenset([_LEVEL + finding.case.level])


def _traits(conformance: Conformance[R, S, M], case: Case[S, M], moment: Moment[S, M]) -> Traits:
    legality = ILLEGAL if isinstance(moment[2], IllegalMove) else LEGAL
    rule = [_RULE + moment[2].rule] if isinstance(moment[2], IllegalMove) else []
    return frozenset(
        [legality, *rule, _TYPE + type_of(moment[1]), _LEVEL + case.level, *conformance.cases.traits(*moment)]
    )


def at_levels(index: Index, levels: Iterable[str]) -> int:
    return sum(index.having([_LEVEL + level]) for level in levels)


def _moments(conformance: Conformance[R, S, M], case: Case[S, M]) -> Iterator[Moment[S, M]]:
    previous = None
    if case.level in ("name", "list") and conformance.naming and case.moves:
        try:
            verdict(conformance.spec, case.start, case.moves[0])
        except BadInput:
            case = Case(
                case.level, case.start, tuple(conformance.naming.readings(case.start, case.moves[0])[-1:])
            )
    for state, move, after in course(conformance.spec, case):
        yield state, move, after, previous
        previous = previous if isinstance(after, IllegalMove) else move


def passed_moves(
    conformance: Conformance[R, S, M], results: Results[S, M], has_time: Callable[[], bool]
) -> Iterator[Traits]:
    """A sample of the moves that the engine got right, at the disputed levels and move types."""
    findings = [finding for _, _, finding in results.failed if finding.check not in ("trouble", "changes")]
    types = {type(finding.move) for finding in findings}
    cases = results.right_so_far()
    for level in dict.fromkeys(finding.case.level for finding in findings):
        rows = (
            _traits(conformance, case, moment)
            for case in cases
            if case.level == level and has_time()
            for moment in _asked(conformance, case)
            if type(moment[1]) in types
        )
        yield from islice(rows, _PASSED_IN_A_LEVEL)


def _asked(conformance: Conformance[R, S, M], case: Case[S, M]) -> Iterator[Moment[S, M]]:
    conventions, state = conformance.conventions, case.start
    if case.level == "list":
        needed = [
            m for m in conventions.must_list(state, case.seat) if conformance.matching.stands_for(state, m)
        ]
        for move in needed[:: 1 + len(needed) // _FROM_A_LIST]:
            yield state, move, verdict(conformance.spec, state, move), None
        for move in conformance.cases.decoys(state, case.seat):
            if isinstance(after := verdict(conformance.spec, state, move), IllegalMove):
                yield state, move, after, None
        return
    for moment in _moments(conformance, conventions.adapt(case) or case):
        if conventions.may_ask(case.level, moment[0], moment[1]):
            yield moment
        elif not isinstance(moment[2], IllegalMove):
            return
