"""The base game's conformance, with cases aimed at where the house rule differs from the usual one."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from random import Random

from cardproof.core.game import SomeGame
from cardproof.loaders.house.differences import Extent, GamePair
from cardproof.tools.conform.cases import Case, course
from cardproof.tools.conform.conformance import Conformance, MakeConformance
from cardproof.tools.conform.corpus import Family
from cardproof.tools.conform.playouts import RandomCases
from cardproof.tools.conform.protocol import Hello, Level
from cardproof_spec.errors import Ambiguous, IllegalMove

_Case = Case[object, object]
_AIMED = {"judge": 400, "list": 200, "round": 100}
_MOST_MISSES = 1000  # positions in a row without a difference, after which the search ends
_MOST_RETRIES = 200  # in a row
# What a generator may raise when the house rule removes a combination that it relies on, or adds one.
_GENERATOR_ERRORS = (LookupError, ValueError, StopIteration, RuntimeError)


def conformance(
    make: MakeConformance[object, object, object], pair: GamePair, game: SomeGame, rules: object, hello: Hello
) -> Conformance[object, object, object]:
    base = make(game, rules, hello)

    def families(level: Level) -> Sequence[Family[object, object]]:
        found = [
            replace(each, make=partial(_retrying, pair, each.make)) for each in base.cases.families(level)
        ]
        if level not in _AIMED:
            return found
        aimed = partial(_aimed, pair, rules, level)
        return [Family(f"{level} house rule", _AIMED[level], aimed, share=3), *found]

    def any_move(state: object, rng: Random) -> object:
        with suppress(*_GENERATOR_ERRORS, IllegalMove, Ambiguous):
            game.spec.apply(state, move := base.cases.any_move(state, rng))
            return move
        return RandomCases(game, rules).any_move(state, rng)

    def simpler(case: _Case) -> Iterator[_Case]:
        with suppress(*_GENERATOR_ERRORS):
            yield from base.cases.simpler(case)

    def repair(case: _Case, whole: _Case) -> _Case | None:
        repaired = base.cases.repair(case, whole)
        return repaired if repaired and _has_one_meaning(pair, repaired) else None

    def decoys(state: object, seat: int) -> Iterator[object]:
        with suppress(*_GENERATOR_ERRORS):
            moves = base.cases.decoys(state, seat)
            yield from (move for move in moves if _has_one_meaning(pair, Case("judge", state, (move,))))

    cases = replace(
        base.cases, families=families, any_move=any_move, simpler=simpler, repair=repair, decoys=decoys
    )
    return replace(base, cases=replace(cases, is_telling=partial(_is_telling, pair)))


def _retrying(pair: GamePair, make: Callable[[Random], Iterable[_Case]], rng: Random) -> Iterator[_Case]:
    """Restarts a generator that fails. They run under the house rule, but assume the usual combinations."""
    retries = 0
    while retries < _MOST_RETRIES:
        try:
            for case in make(rng):
                case.id(pair.house)  # raises on an invalid position, such as a wish for the Dragon
                if _has_one_meaning(pair, case):
                    retries = 0
                    yield case
            return
        except _GENERATOR_ERRORS:
            retries += 1


def _has_one_meaning(pair: GamePair, case: _Case) -> bool:
    """A house rule can make a move without a kind ambiguous. A `name` case asks for all its readings."""
    try:
        list(() if case.level == "name" else course(pair.house, case))
    except Ambiguous:
        return False
    return True


def _aimed(pair: GamePair, rules: object, level: Level, rng: Random) -> Iterator[_Case]:
    misses = 0
    while (misses := misses + 1) < _MOST_MISSES:
        state = pair.read(pair.late_text(rules, rng))
        if state is not None and (twin := pair.twin(state)) is not None:
            for case in _telling_cases(pair, state, twin, level, rng):
                misses = 0
                yield case


def _telling_cases(pair: GamePair, state: object, twin: object, level: Level, rng: Random) -> Iterator[_Case]:
    spec = pair.house
    for seat in spec.seats(state):
        disputed = pair.disputed(state, twin, seat)
        if level == "list":
            yield from [Case(level, state, seat=seat)] if disputed else []
            continue
        moves = rng.sample(disputed, min(2, len(disputed)))
        if level == "round" and not moves and (legal := spec.legal_moves(state, seat)):
            moves = [move for move in [rng.choice(legal)] if pair.differ_on(state, twin, move)]
        cases = (Case(level, state, (move,)) for move in moves)
        yield from (case for case in cases if _has_one_meaning(pair, case))


def _is_telling(pair: GamePair, case: _Case) -> bool:
    """Whether the usual rules give a different answer to this case."""
    if case.level == "list":
        twin = pair.twin(case.start)
        return twin is None or bool(pair.disputed(case.start, twin, case.seat))
    if extent := {"name": Extent.READING, "judge": Extent.LEGALITY}.get(case.level):
        twin = pair.twin(case.start)
        return twin is None or pair.differ_on(case.start, twin, case.moves[0], extent)
    for state, move, _ in course(pair.house, case):
        if (twin := pair.twin(state)) is None or pair.differ_on(state, twin, move):
            return True
    return False
