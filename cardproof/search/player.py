"""The built-in player, which plays each move out on redeals of the cards that it cannot see."""

from collections.abc import Hashable, Sequence
from random import Random

from cardproof.core.parts import M, S
from cardproof.core.tree import CHANCE, PlayerTree
from cardproof.core.violations import Fault
from cardproof.search.playouts import any_order, played_out

PLAYOUTS = 200  # for each choice, by default
_LONGEST_PLAYOUT = 500  # moves
Made = tuple[int, Hashable]  # a seat or CHANCE, and the key of its move or roll; a shuffle has none


def _index_of(tree: PlayerTree[S, M], key: Hashable, moves: Sequence[M]) -> int:
    return next((index for index, move in enumerate(moves) if tree.move_key(move) == key), -1)


def _world(tree: PlayerTree[S, M], opened: S, sealed: Sequence[Made], seat: int, rng: Random) -> S | None:
    """A state that the seat cannot tell from the real one. The others' sealed moves are drawn anew."""
    state = tree.queries.redealt(opened, seat, rng)
    for mover, key in (*sealed, (seat, None)):
        is_shuffle = mover == CHANCE and key is None
        if tree.winners(state) is not None or is_shuffle != bool(cards := tree.to_shuffle(state)):
            return None
        if cards:
            state = tree.shuffled(state, any_order(cards, rng))
        elif tree.turn(state) != mover:
            return None
        elif key is not None:
            moves = tree.moves(state) or tree.stuck(state)
            index = _index_of(tree, key, moves) if mover in (seat, CHANCE) else rng.randrange(len(moves))
            if index < 0:
                return None
            state = tree.apply(state, moves[index])
    return state


def _try_each(
    tree: PlayerTree[S, M], world: S, seat: int, moves: Sequence[M], rng: Random, tally: list[int]
) -> None:
    """`tally` has for each move its wins, and then its playouts."""
    legal = tree.moves(world)
    for index, move in enumerate(moves):
        if (place := _index_of(tree, tree.move_key(move), legal)) >= 0:
            mark = tree.arena.mark()
            end = played_out(tree, tree.apply(world, legal[place]), rng, _LONGEST_PLAYOUT)
            tally[2 * index] += seat in (tree.winners(end) or ())
            tally[2 * index + 1] += 1
            tree.arena.release(mark)


def best_move(
    tree: PlayerTree[S, M],
    opened: S,
    sealed: Sequence[Made],
    seat: int,
    moves: Sequence[M],
    rng: Random,
    playouts: int,
) -> int:
    """The index of the move that wins most, or -1 if no redeal could be played.

    `opened` is the last state in which nothing was sealed, and `sealed` has the moves since.
    """
    tally = [0] * (2 * len(moves))
    for _ in range(-(-playouts // len(moves))):
        mark = tree.arena.mark()
        try:
            if (world := _world(tree, opened, sealed, seat, rng)) is not None:
                _try_each(tree, world, seat, moves, rng, tally)
        except Fault:  # a redeal may break what the rules rely on, which is not their fault
            pass
        tree.arena.release(mark)
    first = rng.randrange(len(moves))
    tried = [
        index % len(moves)
        for index in range(first, first + len(moves))
        if tally[2 * (index % len(moves)) + 1]
    ]
    return max(tried, key=lambda index: tally[2 * index] / tally[2 * index + 1], default=-1)
