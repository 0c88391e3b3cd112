"""Deciding whether any play, with any shuffles and rolls, leads to a win."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from typing import Generic

from cardproof.core.node import Order
from cardproof.core.parts import M, S
from cardproof.core.tree import GameTree, Line, Root
from cardproof.search.permutations import following_order
from cardproof.search.playouts import checked_apply, reached

WINNABLE, DEAD, UNKNOWN = "winnable", "dead", "unknown"
_PATIENCE = 300  # states between restarts, at least
_WORK_PER_REWORK = 5  # so that restarts waste at most a fifth of the work
_PRIME = 2**31 - 1  # the modulus of a random number generator that is quick to seed
_ALIVE = -1  # the label of a state from which a win was found; any other is the visit that last met it


@dataclass
class Branching(Generic[S, M]):
    """A state on the present line, and what is left to try in it."""

    before: "Branching[S, M] | None"
    state: S
    entry: Hashable
    line: Line
    moves: Sequence[M]
    keys: Sequence[Hashable]  # of the moves
    order: Order | None  # the next, if a shuffle is due
    first: int  # the move that is considered first
    considered: int = 0
    tried: int = 0
    mark: int = 0


def _rework(fork: Branching[S, M] | None) -> int:
    """The states that a restart would have to make again."""
    found = 0
    while fork:
        found, fork = found + fork.tried, fork.before
    return found


def _next_move(fork: Branching[S, M]) -> int:
    """It goes round twice. Moves that were legal a step earlier, such as drawing a card, can wait."""
    while len(fork.keys) > 1:
        index = (fork.first + fork.considered) % len(fork.keys)
        fork.considered += 1
        can_wait = fork.before is not None and fork.keys[index] in fork.before.keys
        if can_wait == (fork.considered > len(fork.keys)):
            return index
    return 0


def decide(tree: GameTree[S, M], root: Root, states: int, visit: int) -> tuple[str, int]:
    """Gives the verdict and the number of states made, and notes the line of a win.

    It goes depth first. So that one bad early move cannot hold it up, it now and then goes back to the start
    with the moves in another order, and forgets only the states that it had not finished.
    Each deal that shares the table has its own `visit`, from 1.
    """
    fork: Branching[S, M] | None = None
    state, line = reached(tree, root)
    spent, random_bits = 1, 0
    started, restart = 0, _PATIENCE
    while True:
        entry = tree.table.entry(state)
        if (label := tree.table.label(entry)) != visit:
            tree.examine(state)
            if label == _ALIVE or (winners := tree.winners(state)):
                while fork:
                    tree.table.set_label(fork.entry, _ALIVE)
                    fork = fork.before
                return WINNABLE, spent
            tree.table.set_label(entry, visit)
            if winners is None:
                cards = tree.to_shuffle(state)
                moves = () if cards else tree.moves(state)
                if not (cards or moves):
                    tree.stuck(state)
                keys = [tree.move_key(move) for move in moves]
                fork = Branching(fork, state, entry, line, moves, keys, cards or None, random_bits >> 8)
                fork.mark, random_bits = tree.arena.mark(), random_bits * 48271 % _PRIME
        while fork and fork.tried >= len(fork.moves) and not fork.order:
            fork = fork.before
        if not fork or spent >= states:
            return UNKNOWN if fork else DEAD, spent
        if spent >= restart and spent < started + _WORK_PER_REWORK * _rework(fork):
            restart = spent + (spent - started) // 4
        elif spent >= restart:
            while fork.before:
                tree.table.set_label(fork.entry, 0)
                fork = fork.before
            started, restart, random_bits = spent, spent + _PATIENCE, spent % (_PRIME - 1) + 1
            tree.arena.release(fork.mark)
            fork.first, fork.considered, fork.tried = random_bits, 0, 0
            fork.order = tree.to_shuffle(fork.state) or None
            fork.mark = tree.arena.mark()
        tree.arena.release(fork.mark)
        spent += 1
        if order := fork.order:
            fork.order = following_order(order)
            fork.mark = tree.arena.mark()
            tree.note(line := (fork.line, order))
            state = tree.shuffled(fork.state, order)
        else:
            index = _next_move(fork)
            tree.note(line := (fork.line, index))
            state = checked_apply(tree, fork.state, fork.moves[index])
        fork.tried += 1
