"""The searches behind `--reach`, `--force` and shorter wins. Each counts every state made, new or not."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from typing import Generic

from cardproof.core.parts import M, S
from cardproof.core.tree import Choice, GameTree, Line, Root
from cardproof.search.playouts import any_order, reached
from cardproof.search.steps import after, choices, is_new, moves_in

DEEPEST = 250  # moves; `forces` recurses
_LONGEST_PLAYOUT = 500  # steps
_MOST_CHOICES = 20  # that `wins_near` tries in a state, on average; a shuffle may have millions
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


def _holds(tree: GameTree[S, M], name: str | None, state: S, progress: Progress) -> bool:
    """Without a name, the goal is that somebody has won."""
    found = tree.queries.holds(name, state) if name else bool(tree.winners(state))
    progress.has_answered |= found is not None
    return bool(found)


def reaches(tree: GameTree[S, M], root: Root, states: int, name: str | None) -> tuple[bool, Progress]:
    """Breadth first, so the line that it notes is a shortest. It skips the states of earlier deals."""
    progress = Progress(states)
    state, line = reached(tree, root)
    if not is_new(tree, state):
        return False, progress
    if _holds(tree, name, state, progress):
        return True, progress
    first = tree.arena.keep(_Waiting(state, line))
    return _breadth_first(tree, first, first, progress, 0, name, True), progress


def _breadth_first(
    tree: GameTree[S, M],
    at: _Waiting[S] | None,
    last: _Waiting[S],
    progress: Progress,
    label: int,
    name: str | None,
    has_goal: bool,
) -> bool:
    """The queue runs from `at` to `last`. Only states with this label join it."""
    mark = tree.arena.mark()
    while at:
        tree.note(at.line)
        moves = moves_in(tree, at.state)
        for choice in choices(tree, at.state, moves):
            if not progress.spend():
                return False
            state = after(tree, at.state, moves, onward := (at.line, choice))
            if is_new(tree, state, label):
                if has_goal and _holds(tree, name, state, progress):
                    return True
                last.following = tree.arena.keep(_Waiting(state, onward))
                last = last.following
        tree.arena.release(mark)
        at = at.following
    return False


def wins_near(tree: GameTree[S, M], root: Root, win: Sequence[Choice], states: int) -> bool:
    """Notes a shortest win among so many states around a known one, whose choices follow the root's.

    One search labels the neighbourhood, and a second keeps within it. The table must be empty.
    """
    state, line = reached(tree, root)
    is_new(tree, state)
    first = last = tree.arena.keep(_Waiting(state, line))
    for choice in win:
        state = after(tree, last.state, moves_in(tree, last.state), line := (last.line, choice))
        is_new(tree, state)
        last.following = tree.arena.keep(_Waiting(state, line))
        last = last.following
    _breadth_first(tree, first, last, Progress(states), 0, None, False)
    first.following = None
    is_new(tree, first.state, 1)
    return _breadth_first(tree, first, first, Progress(_MOST_CHOICES * (states + len(win))), 1, None, True)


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
            moves = moves_in(tree, state)
            line = (line, rng.randrange(len(moves)) if moves else any_order(tree.to_shuffle(state), rng))
            state = after(tree, state, moves, line)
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
        if not is_new(tree, state):
            continue
        found.update(tree.queries.prizes(name, state, seat))
        moves = moves_in(tree, state)
        for choice in choices(tree, state, moves):
            if not progress.spend():
                return [], progress
            waiting.append((after(tree, state, moves, (line, choice)), (line, choice)))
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
    move: int | None = None  # the seat's own at the root, which forces the prize


def forces(
    tree: GameTree[S, M], root: Root, states: int, name: str | None, seat: int, prize: str
) -> tuple[tuple[bool | None, int | None], Progress]:
    """Minimax, against all the other seats and chance together. Play that goes round gets nothing.

    The verdict is None if the seat can force it, but perhaps only by knowing a sealed move. With it comes
    the index of a move that does so, if the seat is on turn and does not have the prize yet.
    """
    aim = _Aim(seat, name, prize, Progress(states), [None] * DEEPEST)
    state, line = reached(tree, root)
    found = _forces(tree, state, line, 0, aim)
    return (None if found and aim.has_peeked else found, aim.move), aim.progress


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
    circles, moves = progress.circles, moves_in(tree, state)
    is_own = bool(moves) and tree.turn(state) == aim.seat
    aim.has_peeked |= is_own and len(moves) > 1 and tree.queries.is_sealed(state)
    found = not is_own and tree.winners(state) is None
    tree.table.set_label(entry, _ON_LINE)
    for choice in choices(tree, state, moves, aim.decisive[depth]):
        if not progress.spend():
            return False
        mark = tree.arena.mark()
        onward = (line, choice)
        is_decisive = _forces(tree, after(tree, state, moves, onward), onward, depth + 1, aim) == is_own
        tree.arena.release(mark)
        if is_decisive:
            found, aim.decisive[depth] = (
                is_own,
                tree.move_key(moves[choice]) if isinstance(choice, int) else None,
            )
            if is_own and not depth and isinstance(choice, int):
                aim.move = choice
            break
    # A failure by a circle may hold only for this way here.
    tree.table.set_label(entry, _FORCED if found else _NOT_FORCED if circles == progress.circles else 0)
    return found
