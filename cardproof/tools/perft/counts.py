"""The definition of perft on the spec, and counting with either the spec or an engine.

A line is a sequence of legal moves by any seats, on turn or not. Each form of a move counts separately.
Shuffles and rolls are not moves, so a line stops at either.
"""

from collections.abc import Callable, Iterator
from functools import partial

from cardproof.core.parts import M, R, S
from cardproof.core.tree import GameTree, Root
from cardproof.search.node_tree import root_of
from cardproof.search.playouts import reached
from cardproof.search.runner import Fallback, Runner
from cardproof.search.space import SomeSpace
from cardproof_spec.interface import Spec

DEEPEST = 100

Lines = Callable[[S, int], Iterator[tuple[int, int]]]  # as `Bulk.lines`


def moves_from(spec: Spec[R, S, M], state: S) -> list[M]:
    listed = (move for seat in spec.seats(state) for move in spec.legal_moves(state, seat))
    return [form for move in listed for form in spec.variations(state, move)]


def on_the_spec(spec: Spec[R, S, M]) -> Lines[S]:
    return partial(_lines, spec)


def _lines(spec: Spec[R, S, M], state: S, last: int, depth: int = 1) -> Iterator[tuple[int, int]]:
    moves = moves_from(spec, state)
    yield depth, len(moves)
    for move in moves if depth < last else ():
        yield from _lines(spec, spec.apply(state, move), last, depth + 1)


def perft(
    lines: Lines[S], state: S, depth: int, tell: Callable[[int], None] = lambda lines: None
) -> list[int]:
    """The number of lines of each length from 1. `tell` receives the running count at the full depth."""
    nodes = [0] * depth
    for length, found in lines(state, depth) if depth else ():
        nodes[length - 1] += found
        if length == depth:
            tell(nodes[-1])
    return nodes


def divide(spec: Spec[R, S, M], lines: Lines[S], state: S, depth: int) -> dict[str, int]:
    """For each first move, the lines of this length that begin with it."""
    found = {
        spec.write_move(move): [1, *perft(lines, spec.apply(state, move), depth - 1)][-1]
        for move in moves_from(spec, state)
    }
    return dict(sorted(found.items()))


def count_lines(tree: GameTree[S, M], root: Root, depth: int) -> list[int]:
    counts = [0] * depth
    _count_lines(tree, reached(tree, root)[0], counts, 0)
    return counts


def _count_lines(tree: GameTree[S, M], state: S, counts: list[int], depth: int) -> None:
    if (
        tree.winners(state) is None
        and not tree.to_shuffle(state)
        and not tree.weights(moves := tree.moves(state))
    ):
        counts[depth] += len(moves)
        for move in moves if depth + 1 < len(counts) else ():
            mark = tree.arena.mark()
            _count_lines(tree, tree.apply(state, move), counts, depth + 1)
            tree.arena.release(mark)


def compiled(space: SomeSpace, runner: Runner, otherwise: Lines[object]) -> Lines[object]:
    """`runner` has compiled `count_lines`."""

    def lines(state: object, depth: int) -> Iterator[tuple[int, int]]:
        node = space.node_of(state)
        try:
            return enumerate(runner.run(count_lines, space.rules_of(node), root_of(node), depth), start=1)
        except Fallback:
            return otherwise(state, depth)

    return lines
