"""Perft on an external move generator: compares each of its lists with the spec's, breadth first."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

from cardproof.core.lister import Lister, NoAnswer, WrongMove
from cardproof.core.parts import M, R, S
from cardproof.tools.perft.counts import moves_from
from cardproof_spec.interface import Spec


@dataclass(frozen=True)
class Difference:
    moves: list[str]  # that lead to it
    position: str
    seat: int
    wrong: list[WrongMove]


@dataclass
class Followed:
    """The result of following an engine. It stops at the first depth where a list differs."""

    expected: list[int] = field(default_factory=list)
    nodes: list[int] = field(default_factory=list)  # the same, plus what its lists have too many or too few
    lists: int = 0
    wrong_lists: int = 0
    not_asked: int = 0  # lists that have moves, and were taken from the spec
    first: Difference | None = None


def follow(
    spec: Spec[R, S, M],
    lister: Lister[S],
    start: S,
    depth: int,
    tell: Callable[[int], None] = lambda lists: None,
) -> Followed:
    """Compares lists rather than counts, so that an extra move cannot hide a missing one."""
    found = Followed()
    for length in range(depth):
        expected = surplus = 0
        for line, state in _positions(spec, start, length):
            expected += len(moves_from(spec, state))
            for seat in spec.seats(state) if spec.to_act(state) is not None else ():
                try:
                    checked = lister.check(state, seat)
                except NoAnswer as silence:
                    found.first = found.first or _difference(spec, line, state, seat, [silence.wrong])
                    return found
                if checked is None:
                    found.not_asked += bool(spec.legal_moves(state, seat))
                    continue
                found.lists, surplus = found.lists + 1, surplus + checked.surplus
                if checked.wrong:
                    found.wrong_lists += 1
                    found.first = found.first or _difference(spec, line, state, seat, [*checked.wrong])
            tell(found.lists)
        found.expected.append(expected)
        found.nodes.append(expected + surplus)
        if found.first:
            break
    return found


def _positions(spec: Spec[R, S, M], state: S, length: int) -> Iterator[tuple[list[M], S]]:
    if not length:
        yield [], state
        return
    for move in moves_from(spec, state):
        for line, end in _positions(spec, spec.apply(state, move), length - 1):
            yield [move, *line], end


def _difference(
    spec: Spec[R, S, M], line: list[M], state: S, seat: int, wrong: list[WrongMove]
) -> Difference:
    return Difference(list(map(spec.write_move, line)), spec.write_state(state), seat, wrong)
