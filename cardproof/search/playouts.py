"""Following a line of play, and random playouts."""

from random import Random
from typing import cast

from cardproof.core.node import Order, weighted_index
from cardproof.core.parts import M, S
from cardproof.core.tree import GameTree, Line, Root


def any_order(cards: Order, rng: Random) -> Order:
    return tuple(rng.sample(cards, len(cards)))


def checked_apply(tree: GameTree[S, M], state: S, move: M) -> S:
    after = tree.apply(state, move)
    tree.examine_move(state, move, after)
    return after


def reached(tree: GameTree[S, M], root: Root) -> tuple[S, Line]:
    """The state at the root, and the line to it, which is noted."""
    line: Line = (None, root[0])
    tree.note(line)
    state = tree.start(cast(Order, root[0]))
    for choice in root[1:]:
        tree.note(line := (line, choice))
        state = (
            tree.apply(state, tree.moves(state)[choice])
            if isinstance(choice, int)
            else tree.shuffled(state, choice)
        )
    return state, line


def played_out(tree: GameTree[S, M], state: S, rng: Random, most_moves: int) -> S:
    """To the end, if it comes within so many steps."""
    while most_moves and tree.winners(state) is None:
        most_moves -= 1
        if cards := tree.to_shuffle(state):
            state = tree.shuffled(state, any_order(cards, rng))
        elif moves := tree.moves(state):
            weights = tree.weights(moves)
            index = (
                weighted_index(weights, rng.randrange(sum(weights))) if weights else rng.randrange(len(moves))
            )
            state = tree.apply(state, moves[index])
        else:
            tree.stuck(state)
    return state


def random_end(tree: GameTree[S, M], number: int, most_moves: int) -> S:
    rng = tree.rng(number)
    return played_out(tree, tree.start(any_order(tree.deck(), rng)), rng, most_moves)


def random_winners(tree: GameTree[S, M], root: Root, seed: str, most_moves: int) -> tuple[int, ...] | None:
    return tree.winners(played_out(tree, reached(tree, root)[0], tree.rng(seed), most_moves))
