"""The searches behind `--reach` and `--force`. Each counts every state that it makes, new or not."""

from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass
from typing import Generic

from cardproof.core.node import Order
from cardproof.core.parts import M, S
from cardproof.core.tree import Choice, GameTree, Line, Root
from cardproof.search.permutations import following_order
from cardproof.search.playouts import any_order, checked_apply, reached

DEEPEST = 250  # moves; `forces` recurses
_LONGEST_PLAYOUT = 500  # steps
_ON_LINE, _FORCED, _NOT_FORCED = 1, 2, 3


@dataclass
class Progress:
    left: int  # states; below zero once a search has wanted more
    has_answered: bool = False  # the question has given something other than None
    circles: int = 0

    def spend(self) -> bool:
        self.left -= 1
        return self.left >= 0


@dataclass
class _Waiting(Generic[S]):
    state: S
    line: Line
    following: "_Waiting[S] | None" = None


def _moves(tree: GameTree[S, M], state: S) -> Sequence[M]:
    if tree.winners(state) is not None or tree.to_shuffle(state):
        return ()
    return tree.moves(state) or tree.stuck(state)


def _choices(tree: GameTree[S, M], state: S, moves: Sequence[M], first: Hashable = None) -> Iterator[Choice]:
    """`first` is the key of a move to try before the others."""
    if moves:
        places = range(len(moves))
        yield from places if first is None else sorted(places, key=lambda i: tree.move_key(moves[i]) != first)
    elif tree.winners(state) is None:
        order: Order | None = tree.to_shuffle(state)
        while order:
            yield order
            order = following_order(order)


def _after(tree: GameTree[S, M], state: S, moves: Sequence[M], line: Line) -> S:
    tree.note(line)
    choice = line[1]
    return (
        checked_apply(tree, state, moves[choice]) if isinstance(choice, int) else tree.shuffled(state, choice)
    )


def _is_new(tree: GameTree[S, M], state: S, visit: int) -> bool:
    if tree.table.label(entry := tree.table.entry(state)) == visit:
        return False
    tree.table.set_label(entry, visit)
    tree.examine(state)
    return True


def _holds(tree: GameTree[S, M], name: str | None, state: S, progress: Progress) -> bool:
    """Without a name, the goal is that somebody has won."""
    found = tree.queries.holds(name, state) if name else bool(tree.winners(state))
    progress.has_answered |= found is not None
    return bool(found)


def reaches(tree: GameTree[S, M], root: Root, states: int, name: str | None) -> tuple[bool, Progress]:
    """Breadth first, so the line that it notes is a shortest. It skips the states of earlier deals."""
    progress = Progress(states)
    state, line = reached(tree, root)
    if not _is_new(tree, state, 1):
        return False, progress
    if _holds(tree, name, state, progress):
        return True, progress
    last = tree.arena.keep(_Waiting(state, line))
    at: _Waiting[S] | None = last
    mark = tree.arena.mark()
    while at:
        tree.note(at.line)
        moves = _moves(tree, at.state)
        for choice in _choices(tree, at.state, moves):
            if not progress.spend():
                return False, progress
            state = _after(tree, at.state, moves, onward := (at.line, choice))
            if _is_new(tree, state, 1):
                if _holds(tree, name, state, progress):
                    return True, progress
                last.following = tree.arena.keep(_Waiting(state, onward))
                last = last.following
        tree.arena.release(mark)
        at = at.following
    return False, progress


def reaches_at_random(
    tree: GameTree[S, M], root: Root, states: int, name: str | None
) -> tuple[bool, Progress]:
    """Random playouts, which go deeper than `reaches` can. With an empty root, each has a random deal."""
    progress, rng, mark = Progress(states), tree.rng(states), tree.arena.mark()
    while progress.spend():
        tree.arena.release(mark)
        state, line = reached(tree, root or (any_order(tree.deck(), rng),))
        for _ in range(_LONGEST_PLAYOUT):
            tree.examine(state)
            if _holds(tree, name, state, progress):
                return True, progress
            if tree.winners(state) is not None or not progress.spend():
                break
            moves = _moves(tree, state)
            line = (line, rng.randrange(len(moves)) if moves else any_order(tree.to_shuffle(state), rng))
            state = _after(tree, state, moves, line)
    return False, progress


def on_offer(
    tree: GameTree[S, M], root: Root, states: int, name: str, seat: int
) -> tuple[list[str], Progress]:
    """What the seat can get if the others always take their first choice. It can force nothing else."""
    progress, found = Progress(states), set()
    waiting = [reached(tree, root)]
    while waiting:
        state, line = waiting.pop()
        tree.note(line)
        if not _is_new(tree, state, 1):
            continue
        found.update(tree.queries.prizes(name, state, seat))
        moves = _moves(tree, state)
        for choice in _choices(tree, state, moves):
            if not progress.spend():
                return [], progress
            waiting.append((_after(tree, state, moves, (line, choice)), (line, choice)))
            if not moves or tree.turn(state) != seat:
                break
    return sorted(found), progress


@dataclass
class _Aim:
    seat: int
    name: str | None  # of the function that lists prizes; None for a win
    prize: str
    progress: Progress
    decisive: list[Hashable]  # by depth, the key of the move that last settled a state
    has_peeked: bool = False


def forces(
    tree: GameTree[S, M], root: Root, states: int, name: str | None, seat: int, prize: str
) -> tuple[bool | None, Progress]:
    """Minimax, against all the other seats and chance together. Play that goes round gets nothing.

    None if the seat can force it, but perhaps only by knowing a sealed move.
    """
    aim = _Aim(seat, name, prize, Progress(states), [None] * DEEPEST)
    state, line = reached(tree, root)
    found = _forces(tree, state, line, 0, aim)
    return None if found and aim.has_peeked else found, aim.progress


def _forces(tree: GameTree[S, M], state: S, line: Line, depth: int, aim: _Aim) -> bool:
    label = tree.table.label(entry := tree.table.entry(state))
    if label > _ON_LINE:
        return label == _FORCED
    tree.examine(state)
    if (
        aim.prize in tree.queries.prizes(aim.name, state, aim.seat)
        if aim.name
        else aim.seat in (tree.winners(state) or ())
    ):
        return True
    progress = aim.progress
    if label == _ON_LINE:
        progress.circles += 1
        return False
    if depth >= DEEPEST:
        progress.left = -1
        return False
    circles, moves = progress.circles, _moves(tree, state)
    is_own = bool(moves) and tree.turn(state) == aim.seat
    aim.has_peeked |= is_own and len(moves) > 1 and tree.queries.is_sealed(state)
    found = not is_own and tree.winners(state) is None
    tree.table.set_label(entry, _ON_LINE)
    for choice in _choices(tree, state, moves, aim.decisive[depth]):
        if not progress.spend():
            return False
        mark = tree.arena.mark()
        onward = (line, choice)
        is_decisive = _forces(tree, _after(tree, state, moves, onward), onward, depth + 1, aim) == is_own
        tree.arena.release(mark)
        if is_decisive:
            found, aim.decisive[depth] = (
                is_own,
                tree.move_key(moves[choice]) if isinstance(choice, int) else None,
            )
            break
    # A failure by a circle may hold only for this way here.
    tree.table.set_label(entry, _FORCED if found else _NOT_FORCED if circles == progress.circles else 0)
    return found
