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

_SLOW_OPENING, _MOST_ENDINGS = 10_000, 25  # branches; games that share them


class _Features(Protocol[_S_in]):
    def show(self, state: _S_in) -> None: ...

    def begin(self) -> None: ...

    def count(self, state: _S_in, moves: int) -> int:
        """Gives the number of branches taken since the last call."""

    def saved(self) -> Sequence[object]:
        """The features of the game so far, for `restore`."""

    def restore(self, saved: Sequence[object]) -> None: ...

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


# A game so far: its state, its line, the keys of its steps, its chance steps with the deal, and its branches.
_Progress = tuple[S, Line, list[Hashable], int, int]


def _play(
    tree: _FuzzTree[S, M], at: _Progress[S], script: Script, free: range, stop: int, rng: Random, terms: Terms
) -> tuple[_Progress[S], bool]:
    """Follows the script except in the `free` steps, up to step `stop`. Also gives whether the game is over.

    Falls back at whatever may be a violation.
    """
    (state, line, taken, chances, branches), (most_moves, may_repeat, asked) = at, terms
    taken, length = list(taken), len(script.steps)
    tree.note(line)
    while len(taken) != stop:
        tree.examine(state)
        tree.features.show(state)
        if (is_over := tree.winners(state) is not None) or len(taken) == most_moves:
            if is_over and not all(_is_plain(tree.queries.measure(name, state)) for name in asked):
                tree.stuck(state)
            return (state, line, taken, chances, branches + tree.features.count(state, 0)), True
        if not may_repeat:
            if tree.table.label(entry := tree.table.entry(state)) == chances:
                tree.stuck(state)
            tree.table.set_label(entry, chances)
        due = script.steps[len(taken)] if len(taken) < length and len(taken) not in free else None
        if cards := tree.to_shuffle(state):
            fits = isinstance(due, tuple) and tuple(sorted(due)) == cards
            order = cast(Order, due) if fits else any_order(cards, rng)
            taken.append(order := order if rng.randrange(4) else _with_swaps(order, rng))
            branches += tree.features.count(state, 0)
            tree.note(line := (line, order))
            state, chances = tree.shuffled(state, order), chances + 1
            continue
        moves = tree.moves(state) or tree.stuck(state)
        index = next((i for i, move in enumerate(moves) if tree.move_key(move) == due), -1)
        index = index if index >= 0 else rng.randrange(len(moves))
        taken.append(tree.move_key(moves[index]))
        branches += tree.features.count(state, len(moves))
        tree.note(line := (line, index))
        state = checked_apply(tree, state, moves[index])
        if tree.weights(moves):  # they are ignored, so that a rare roll is as likely as any other
            chances += 1
    return (state, line, taken, chances, branches), False


def _mutate(
    tree: _FuzzTree[S, M], script: Script, feature: int, games: int, rng: Random, terms: Terms
) -> Batch:
    """Changes either the deal, or a stretch of the play.

    If the play before that stretch is slow, it is shared by several games, which together take as long again.
    """
    deal, length, fork, until = script.deal, len(script.steps), -1, 0
    if rng.randrange(2):
        deal = _with_swaps(deal, rng)
    else:
        fork = rng.randrange(length + 1)
        until = length if rng.randrange(2) else fork + 1 + rng.randrange(3)
    tree.note(line := (None, deal))
    tree.table.clear()
    tree.features.begin()
    opening, is_over = _play(tree, (tree.start(deal), line, [], 1, 0), script, range(0), fork, rng, terms)
    played, moves, branches, equal = 0, len(opening[2]), opening[4], None
    saved = tree.features.saved() if branches > _SLOW_OPENING and not is_over else None
    while True:
        mark = tree.arena.mark()
        end = opening if is_over else _play(tree, opening, script, range(fork, until), -1, rng, terms)[0]
        played, moves, branches = (
            played + 1,
            moves + len(end[2]) - len(opening[2]),
            branches + end[4] - opening[4],
        )
        if tree.features.beats_a_record() or len(end[2]) == terms[0]:
            return played, moves, branches, Script(deal, tuple(end[2])), equal
        if tree.features.equals_record(feature):
            equal = Script(deal, tuple(end[2]))
        else:
            tree.arena.release(mark)
        if saved is None or played == min(games, _MOST_ENDINGS) or branches > 2 * opening[4]:
            return played, moves, branches, None, equal
        tree.table.clear()
        tree.features.restore(saved)
        until = length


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
    rng, played, moves, branches = tree.rng(seed, batch), 0, 0, 0
    mark = tree.arena.mark()
    while played < games:
        script = parent or Script(any_order(tree.deck(), rng), ())
        more, made, taken, found, equal = _mutate(tree, script, feature, games - played, rng, terms)
        played, moves, branches = played + more, moves + made, branches + taken
        if found:
            return played, moves, branches, found, parent
        if parent and equal:
            kept = tree.arena.keep(equal)  # only until the next game forgets its states
            tree.arena.release(mark)
            parent = Script((*kept.deal,), [(*s,) if isinstance(s, tuple) else s for s in kept.steps])
            mark = tree.arena.mark()
        tree.arena.release(mark)
    return played, moves, branches, None, parent
