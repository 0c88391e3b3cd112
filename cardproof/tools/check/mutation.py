"""The fuzzer's games, each a mutation of an earlier one. This code runs in Python, and is also compiled.

A game goes "further" by the features of `native/runtime/features.py`: a branch of the file that is reached at
all, or more often in a step or a game; fewer moves to choose from; a larger number or pile in the state.
"""

from collections.abc import Hashable, Sequence
from random import Random
from typing import NamedTuple, Protocol, TypeVar, cast

from cardproof.core.node import Order
from cardproof.core.parts import M, S
from cardproof.core.tree import Line, PlayerTree
from cardproof.search.playouts import any_order, checked_apply

_S_in = TypeVar("_S_in", contravariant=True)


class _Features(Protocol[_S_in]):
    def show(self, state: _S_in) -> None: ...

    def begin(self) -> None: ...

    def count(self, state: _S_in, moves: int) -> int:
        """Gives the number of branches taken since the last call."""

    def equals_record(self, feature: int) -> bool: ...

    def beats_a_record(self) -> bool: ...


class _FuzzTree(PlayerTree[S, M], Protocol[S, M]):
    @property
    def features(self) -> _Features[S]: ...


class Script(NamedTuple):
    """It holds the keys of its moves, so that it still fits when some cards are dealt elsewhere."""

    deal: Order
    steps: Sequence[Hashable]


def _with_swaps(cards: Order, rng: Random) -> Order:
    swapped = list(cards)
    while True:
        one, other = rng.randrange(len(swapped)), rng.randrange(len(swapped))
        swapped[one], swapped[other] = swapped[other], swapped[one]
        if rng.randrange(3):
            return tuple(swapped)


Terms = tuple[int, bool, Sequence[str]]  # MOST_MOVES, MAY_REPEAT, and the measures to take
# The games, moves and branches that were played, any game that beat a record, and the last parent.
Batch = tuple[int, int, int, Script | None, Script | None]


def _is_plain(result: object) -> bool:
    """Whether a measure's result is surely of a shape that a study takes."""
    if isinstance(result, tuple | list):
        return all(each is None or isinstance(each, int | float) for each in result)
    return result is None or isinstance(result, int | float | dict)


def _play(tree: _FuzzTree[S, M], script: Script, rng: Random, terms: Terms) -> tuple[Script, int]:
    """Gives the game, and the branches that it took. Falls back at whatever may be a violation."""
    deal, length, (most_moves, may_repeat, asked) = script.deal, len(script.steps), terms
    taken: list[Hashable] = []
    # Either the deal changes, or a stretch of the play does.
    free = until = length
    if rng.randrange(2):
        deal = _with_swaps(deal, rng)
    else:
        free = rng.randrange(length + 1)
        until = length if rng.randrange(2) else free + 1 + rng.randrange(3)
    line: Line = (None, deal)
    tree.note(line)
    tree.table.clear()
    tree.features.begin()
    state, shuffles, branches = tree.start(deal), 1, 0
    while True:
        tree.examine(state)
        tree.features.show(state)
        if (is_over := tree.winners(state) is not None) or len(taken) == most_moves:
            if is_over and not all(_is_plain(tree.queries.measure(name, state)) for name in asked):
                tree.stuck(state)
            return Script(deal, tuple(taken)), branches + tree.features.count(state, 0)
        if not may_repeat:
            if tree.table.label(entry := tree.table.entry(state)) == shuffles:
                tree.stuck(state)
            tree.table.set_label(entry, shuffles)
        due = script.steps[len(taken)] if len(taken) < length and not free <= len(taken) < until else None
        if cards := tree.to_shuffle(state):
            fits = isinstance(due, tuple) and tuple(sorted(due)) == cards
            order = cast(Order, due) if fits else any_order(cards, rng)
            taken.append(order := order if rng.randrange(4) else _with_swaps(order, rng))
            branches += tree.features.count(state, 0)
            tree.note(line := (line, order))
            state, shuffles = tree.shuffled(state, order), shuffles + 1
            continue
        moves = tree.moves(state) or tree.stuck(state)
        index = next((i for i, move in enumerate(moves) if tree.move_key(move) == due), -1)
        index = index if index >= 0 else rng.randrange(len(moves))
        taken.append(tree.move_key(moves[index]))
        branches += tree.features.count(state, len(moves))
        tree.note(line := (line, index))
        state = checked_apply(tree, state, moves[index])


def vary(
    tree: _FuzzTree[S, M],
    seed: str,
    batch: int,
    parent: Script | None,
    feature: int,
    games: int,
    terms: Terms,
) -> Batch:
    """Until a game beats a record, or does not end.

    Each game that equals the record in `feature` becomes the parent, as one may be a dead end.
    """
    rng, moves, branches = tree.rng(seed, batch), 0, 0
    mark = tree.arena.mark()
    for played in range(1, games + 1):
        script, taken = _play(tree, parent or Script(any_order(tree.deck(), rng), ()), rng, terms)
        moves, branches = moves + len(script.steps), branches + taken
        if tree.features.beats_a_record() or len(script.steps) == terms[0]:
            return played, moves, branches, script, parent
        if parent and tree.features.equals_record(feature):
            kept = tree.arena.keep(script)  # only until the next game forgets its states
            tree.arena.release(mark)
            parent = Script((*kept.deal,), [(*s,) if isinstance(s, tuple) else s for s in kept.steps])
            mark = tree.arena.mark()
        tree.arena.release(mark)
    return games, moves, branches, None, parent
