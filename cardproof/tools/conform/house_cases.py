"""The base game's conformance, with cases aimed at where the house rule differs from the usual one."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from random import Random

from cardproof.core.game import SomeGame
from cardproof.loaders.house.differences import Extent, Twins
from cardproof.tools.conform.cases import Case, course
from cardproof.tools.conform.conformance import Conformance, MakeConformance
from cardproof.tools.conform.corpus import Family
from cardproof.tools.conform.protocol import Hello, Level
from cardproof_spec.errors import Ambiguous

_Case = Case[object, object]
_AIMED = {"judge": 400, "list": 200, "round": 100}
_PATIENCE = 1000  # positions in a row without a difference, after which the search ends
_MOST_STUMBLES = 200  # in a row
# What a generator raises when the house rule has taken away a combination that it counts on, or added one.
_STUMBLES = (LookupError, ValueError, StopIteration, RuntimeError)


def conformance(
    make: MakeConformance[object, object, object], twins: Twins, game: SomeGame, rules: object, hello: Hello
) -> Conformance[object, object, object]:
    base = make(game, rules, hello)

    def families(level: Level) -> Sequence[Family[object, object]]:
        found = [replace(each, make=partial(_sound, twins, each.make)) for each in base.cases.families(level)]
        if level not in _AIMED:
            return found
        aimed = partial(_aimed, twins, rules, level)
        return [Family(f"{level} house rule", _AIMED[level], aimed, share=3), *found]

    def simpler(case: _Case) -> Iterator[_Case]:
        with suppress(*_STUMBLES):
            yield from base.cases.simpler(case)

    def repair(case: _Case, whole: _Case) -> _Case | None:
        repaired = base.cases.repair(case, whole)
        return repaired if repaired and _has_one_meaning(twins, repaired) else None

    def decoys(state: object, seat: int) -> Iterator[object]:
        with suppress(*_STUMBLES):
            moves = base.cases.decoys(state, seat)
            yield from (move for move in moves if _has_one_meaning(twins, Case("judge", state, (move,))))

    cases = replace(base.cases, families=families, simpler=simpler, repair=repair, decoys=decoys)
    return replace(base, cases=replace(cases, is_telling=partial(_is_telling, twins)))


def _sound(twins: Twins, make: Callable[[Random], Iterable[_Case]], rng: Random) -> Iterator[_Case]:
    """The generators were written for the usual rules. A case that they fail to make is made afresh."""
    stumbles = 0
    while stumbles < _MOST_STUMBLES:
        try:
            for case in make(rng):
                case.id(twins.house.spec)  # it fails on what is no position, such as a wish for the Dragon
                if _has_one_meaning(twins, case):
                    stumbles = 0
                    yield case
            return
        except _STUMBLES:
            stumbles += 1


def _has_one_meaning(twins: Twins, case: _Case) -> bool:
    """A move that leaves out its kind may have a second one now. To name cards is to give them all."""
    try:
        list(() if case.level == "name" else course(twins.house.spec, case))
    except Ambiguous:
        return False
    return True


def _aimed(twins: Twins, rules: object, level: Level, rng: Random) -> Iterator[_Case]:
    barren = 0
    while (barren := barren + 1) < _PATIENCE:
        state = twins.read(twins.late_text(rules, rng))
        if state is not None and (twin := twins.twin(state)) is not None:
            for case in _telling_cases(twins, state, twin, level, rng):
                barren = 0
                yield case


def _telling_cases(twins: Twins, state: object, twin: object, level: Level, rng: Random) -> Iterator[_Case]:
    spec = twins.house.spec
    for seat in spec.seats(state):
        disputed = twins.disputed(state, twin, seat)
        if level == "list":
            yield from [Case(level, state, seat=seat)] if disputed else []
            continue
        moves = [spec.read_move(text, state) for text in rng.sample(disputed, min(2, len(disputed)))]
        if level == "round" and not moves and (legal := spec.legal_moves(state, seat)):
            moves = [move for move in [rng.choice(legal)] if twins.differ_on(state, twin, move)]
        cases = (Case(level, state, (move,)) for move in moves)
        yield from (case for case in cases if _has_one_meaning(twins, case))


def _is_telling(twins: Twins, case: _Case) -> bool:
    """Whether the usual rules have another answer to it."""
    if case.level == "list":
        twin = twins.twin(case.start)
        return twin is None or bool(twins.disputed(case.start, twin, case.seat))
    if extent := {"name": Extent.READING, "judge": Extent.LEGALITY}.get(case.level):
        twin = twins.twin(case.start)
        return twin is None or twins.differ_on(case.start, twin, case.moves[0], extent)
    for state, move, _ in course(twins.house.spec, case):
        if (twin := twins.twin(state)) is None or twins.differ_on(state, twin, move):
            return True
    return False
