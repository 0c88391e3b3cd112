"""The steps from a state to its successors, for the searches that try them all in one loop."""

from collections.abc import Hashable, Iterator, Sequence

from cardproof.core.node import Order
from cardproof.core.parts import M, S
from cardproof.core.tree import Choice, GameTree, Line
from cardproof.search.permutations import following_order
from cardproof.search.playouts import checked_apply


def moves_in(tree: GameTree[S, M], state: S) -> Sequence[M]:
    if tree.winners(state) is not None or tree.to_shuffle(state):
        return ()
    return tree.moves(state) or tree.stuck(state)


def choices(tree: GameTree[S, M], state: S, moves: Sequence[M], first: Hashable = None) -> Iterator[Choice]:
    """`first` is the key of a move to try before the others."""
    if moves:
        places = range(len(moves))
        yield from places if first is None else sorted(places, key=lambda i: tree.move_key(moves[i]) != first)
    elif tree.winners(state) is None:
        order: Order | None = tree.to_shuffle(state)
        while order:
            yield order
            order = following_order(order)


def after(tree: GameTree[S, M], state: S, moves: Sequence[M], line: Line) -> S:
    tree.note(line)
    choice = line[1]
    return (
        checked_apply(tree, state, moves[choice]) if isinstance(choice, int) else tree.shuffled(state, choice)
    )


def is_new(tree: GameTree[S, M], state: S, label: int = 0) -> bool:
    """Whether the state has this label, which it then exchanges for the next."""
    if tree.table.label(entry := tree.table.entry(state)) != label:
        return False
    tree.table.set_label(entry, label + 1)
    tree.examine(state)
    return True
