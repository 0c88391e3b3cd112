"""Finding positions from which play can never end."""

from collections.abc import Sequence

from cardproof.core.node import Order
from cardproof.core.parts import M, S
from cardproof.core.tree import GameTree
from cardproof.search.permutations import following_order

_STATES_IN_A_TRAP = 2000


def is_trapped(tree: GameTree[S, M], state: S) -> bool:
    """Whether a short search shows that no play and no luck ends the game. It uses the table."""
    tree.table.clear()
    waiting, left = [state], _STATES_IN_A_TRAP
    while waiting:
        if tree.winners(state := waiting.pop()) is not None or left < 0:
            return False
        if tree.table.label(entry := tree.table.entry(state)):
            continue
        tree.table.set_label(entry, 1)
        order: Order | None = tree.to_shuffle(state)
        for move in () if order else tree.moves(state):
            waiting.append(tree.apply(state, move))
            left -= 1
        while order and left >= 0:
            waiting.append(tree.shuffled(state, order))
            order, left = following_order(order), left - 1
    return True


def first_trapped(tree: GameTree[S, M], line: Sequence[S]) -> int | None:
    """The index of the first such state in a game. All that follow it are trapped too."""
    low, high = 0, len(line) - 1
    if not is_trapped(tree, line[high]):
        return None
    while low < high:
        middle = (low + high) // 2
        low, high = (low, middle) if is_trapped(tree, line[middle]) else (middle + 1, high)
    return low
