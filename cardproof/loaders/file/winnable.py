"""The walk that decides whether any play, with any shuffles, gives a deal a winner."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from typing import Generic

from cardproof.core.parts import M, S
from cardproof.loaders.file.permutations import following_order
from cardproof.loaders.file.walker import Line, Order, Walker

WINNABLE, DEAD, UNKNOWN = "winnable", "dead", "unknown"
_PATIENCE = 300  # states between new starts, at the least
_WORK_PER_REWORK = 5  # so that new starts waste at most a fifth of the work
_PRIME = 2**31 - 1  # of a generator of luck that is quick to seed
_ALIVE = -1  # the label of a state from which a win was found; any other is the visit that last met it


@dataclass
class Branching(Generic[S, M]):
    """A state on the present line, and what is left to try in it."""

    before: "Branching[S, M] | None"
    state: S
    entry: Hashable
    line: Line
    moves: Sequence[M]
    order: Order | None  # the next, if a shuffle is due
    first: int  # the move that is tried first
    tried: int = 0
    mark: int = 0


def _rework(fork: Branching[S, M] | None) -> int:
    """The states that a new start would have to make again."""
    found = 0
    while fork:
        found, fork = found + fork.tried, fork.before
    return found


def decide(game: Walker[S, M], deal: Order, states: int, visit: int) -> tuple[str, int]:
    """Gives the verdict and the number of states made, and notes the line of a win.

    It goes depth first. So that one bad early move cannot hold it up, it now and then goes back to the start
    with the moves in another order, and forgets only the states that it had not finished.
    Each deal that shares the table has its own `visit`, from 1.
    """
    fork: Branching[S, M] | None = None
    line: Line = (None, deal)
    game.note(line)
    state, spent, luck = game.start(deal), 1, 0
    started, restart = 0, _PATIENCE
    while True:
        entry = game.entry(state)
        if (label := game.label(entry)) != visit:
            game.examine(state)
            if label == _ALIVE or (winners := game.winners(state)):
                while fork:
                    game.set_label(fork.entry, _ALIVE)
                    fork = fork.before
                return WINNABLE, spent
            game.set_label(entry, visit)
            if winners is None:
                cards = game.to_shuffle(state)
                moves = () if cards else game.moves(state)
                if not (cards or moves):
                    game.stuck(state)
                fork = Branching(fork, state, entry, line, moves, cards or None, luck >> 8)
                fork.mark, luck = game.mark(), luck * 48271 % _PRIME
        while fork and fork.tried >= len(fork.moves) and not fork.order:
            fork = fork.before
        if not fork or spent >= states:
            return UNKNOWN if fork else DEAD, spent
        if spent >= restart and spent < started + _WORK_PER_REWORK * _rework(fork):
            restart = spent + (spent - started) // 4
        elif spent >= restart:
            while fork.before:
                game.set_label(fork.entry, 0)
                fork = fork.before
            started, restart, luck = spent, spent + _PATIENCE, spent % (_PRIME - 1) + 1
            game.release(fork.mark)
            fork.first, fork.tried, fork.order = luck, 0, game.to_shuffle(fork.state) or None
            fork.mark = game.mark()
        game.release(fork.mark)
        spent += 1
        if order := fork.order:
            fork.order = following_order(order)
            fork.mark = game.mark()
            game.note(line := (fork.line, order))
            state = game.shuffled(fork.state, order)
        else:
            index = (fork.first + fork.tried) % len(fork.moves)
            game.note(line := (fork.line, index))
            state = game.apply(fork.state, fork.moves[index])
        fork.tried += 1
