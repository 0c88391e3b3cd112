"""Chooses a move: sequential halving among the seat's own, and below that a tree of information sets."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import isqrt
from typing import cast

from cardproof.core.digests import Stream, mixed
from cardproof.core.parts import M, S
from cardproof.search.halving import rounds_of
from cardproof.search.ismcts.policy import (
    ONE,
    Model,
    compared,
    drawn,
    next_choice,
    payoffs,
    preferences_of,
    softmax,
)
from cardproof.search.ismcts.repair import restored
from cardproof.search.ismcts.sampling import sampled
from cardproof.search.ismcts.tree import Observation, SeatTree, sight_digest
from cardproof.search.ismcts.worlds import Saved, Seen

WAIT = 0  # in place of a move's digest

_MOST_MOVES = 16  # that are played out; the policy picks them
_PLAYOUTS_A_WORLD, _FEWEST_WORLDS, _MOST_WORLDS = 6, 8, 200
_DEEPEST = 24  # steps of a playout in the tree
_SHARPNESS = 3  # in halves: training has to explore, and playouts need not


class _Statistics:
    """Visits and total payoffs by digest. Its lists never grow, so they outlive `arena.release`."""

    def __init__(self, size: int) -> None:
        self.keys, self.visits, self.totals = [0] * size, [0] * size, [0] * size

    def of(self, key: int) -> tuple[int, int]:
        at = key % len(self.keys)
        return (self.visits[at], self.totals[at]) if self.keys[at] == key else (0, 0)

    def add(self, key: int, payoff: int) -> None:
        at, (visits, total) = key % len(self.keys), self.of(key)
        self.keys[at], self.visits[at], self.totals[at] = key, visits + 1, total + payoff


@dataclass
class _Search:
    model: Model
    seat: int
    searching: int  # a mask of the seats that choose by the tree
    statistics: _Statistics

    def improved(self, node: int, edges: Sequence[int], logits: Sequence[int]) -> list[int]:
        """The policy's logits, moved towards the edges that have done well, and further as visits grow."""
        visits, total = self.statistics.of(node)
        scale, found = self.model.spread, list(logits)
        for index, edge in enumerate(edges):
            tries, won = self.statistics.of(edge)
            found[index] += ONE * (won - tries * (total // visits)) // (scale * isqrt(tries + 4))
        return found


def _playout(tree: SeatTree[S, M], search: _Search, start: S, state: S, line: int, rng: Stream) -> int:
    """The seat's payoff. `line` is a digest of its moves so far."""
    model, steps, is_in_tree, visited = search.model, 0, True, cast(list[tuple[int, int, int]], [])
    while steps < model.most_steps and tree.winners(state := next_choice(tree, state, rng, 100)) is None:
        if (seat := tree.actor(state)) < 0 or not (moves := compared(tree.moves(state), rng)):
            break
        index, is_own = 0, seat == search.seat
        if len(moves) > 1:
            logits = preferences_of(tree, model, state, seat, moves).logits
            is_node = is_in_tree and steps < _DEEPEST and search.searching >> seat & 1
            if is_node:
                node = mixed(sight_digest(tree.sight(state, seat), seat), line if is_own else steps)
                edges = [mixed(node, tree.described(move)[0]) for move in moves]
                if search.statistics.of(node)[0]:
                    logits = search.improved(node, edges, logits)
                elif is_own:
                    is_in_tree = False
            index = drawn(softmax([each * _SHARPNESS // 2 for each in logits]), rng)
            if is_node:
                line = edges[index] if is_own else line
                visited.append((seat, node, edges[index]))
        state, steps = tree.apply(state, moves[index]), steps + 1
    found = payoffs(tree, model, state, start, steps)
    for seat, node, edge in visited:
        search.statistics.add(node, found[seat])
        search.statistics.add(edge, found[seat])
    return found[search.seat]


def _candidates(
    tree: SeatTree[S, M], model: Model, state: S, seat: int, playouts: int, rng: Stream
) -> list[tuple[int, int]]:
    """The digests of the moves that the policy likes best, each with its prior as a payoff."""
    moves = rng.shuffled(tree.moves_of(state, seat))
    logits = preferences_of(tree, model, state, seat, moves).logits
    ranked = sorted(range(len(moves)), key=lambda index: -logits[index])
    weight = model.spread * (1 + isqrt(playouts) // 8)  # so that chance alone seldom overrules the policy
    found = [
        (tree.described(moves[index])[0], (logits[index] - logits[ranked[0]]) * weight // ONE)
        for index in ranked[: max(2, min(_MOST_MOVES, playouts // 3))]
    ]
    return found if tree.actor(state) == seat else [(WAIT, weight), *found]


def best_move(
    tree: SeatTree[S, M],
    given: Model,
    seat: int,
    history: Sequence[tuple[object, ...]],
    saved: Saved,
    key: int,
    playouts: int,
) -> tuple[int, Saved]:
    """Its digest, and the last world sampled. `saved` must reproduce the whole history."""
    model, rng = Model(*given), Stream(mixed(key, 0))
    known = Seen(seat, [Observation(*each) for each in history])  # type: ignore[arg-type]
    world = restored(tree, saved, known, rng)
    assert world is not None
    candidates = _candidates(tree, model, cast(S, world.state), seat, playouts, rng)
    worlds = max(min(_FEWEST_WORLDS, playouts), min(playouts // _PLAYOUTS_A_WORLD, _MOST_WORLDS))
    states, world = sampled(tree, model, world, known, worlds, rng)
    # In the tree the others would learn the seat's cards, which all worlds share. So they follow the policy.
    has_secrets = len(tree.hand(states[0], seat)) > 0
    search = _Search(
        model, seat, 1 << seat if has_secrets else -1, _Statistics(min(16 * playouts + 1, 131_071))
    )
    totals = [prior for _, prior in candidates]
    for indexes, start, stop in rounds_of(totals, playouts):
        for number in range(start, stop):
            mark, state = tree.arena.mark(), states[number % len(states)]
            moves = tree.moves_of(state, seat)
            digests = [tree.described(move)[0] for move in moves]
            for index in indexes:
                digest = candidates[index][0]
                after = state if digest == WAIT else tree.apply(state, moves[digests.index(digest)])
                totals[index] += _playout(tree, search, state, after, digest, Stream(mixed(key, number + 1)))
            tree.arena.release(mark)
    best = max(indexes, key=lambda index: totals[index])
    return candidates[best][0], (world.orders, world.pinned, world.steps)
