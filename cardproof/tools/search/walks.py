"""The walks behind `--reach` and `--force`. Each counts the states that it makes, met before or not."""

from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass
from typing import Generic

from cardproof.core.parts import M, S
from cardproof.loaders.file.permutations import following_order
from cardproof.loaders.file.walker import Choice, Line, Order, Walker

DEEPEST = 250  # moves; `forces` recurses
_ON_LINE, _FORCED, _NOT_FORCED = 1, 2, 3


@dataclass
class Progress:
    left: int  # states; below zero once a walk has wanted more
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


def _moves(game: Walker[S, M], state: S) -> Sequence[M]:
    if game.winners(state) is not None or game.to_shuffle(state):
        return ()
    return game.moves(state) or game.stuck(state)


def _choices(game: Walker[S, M], state: S, moves: Sequence[M], first: Hashable = None) -> Iterator[Choice]:
    """`first` is the words of a move to try before the others."""
    if moves:
        places = range(len(moves))
        yield from places if first is None else sorted(places, key=lambda i: game.words_of(moves[i]) != first)
    elif game.winners(state) is None:
        order: Order | None = game.to_shuffle(state)
        while order:
            yield order
            order = following_order(order)


def _after(game: Walker[S, M], state: S, moves: Sequence[M], line: Line) -> S:
    game.note(line)
    choice = line[1]
    return game.apply(state, moves[choice]) if isinstance(choice, int) else game.shuffled(state, choice)


def _is_new(game: Walker[S, M], state: S, visit: int) -> bool:
    if game.label(entry := game.entry(state)) == visit:
        return False
    game.set_label(entry, visit)
    game.examine(state)
    return True


def _holds(game: Walker[S, M], name: str, state: S, progress: Progress) -> bool:
    found = game.holds(name, state)
    progress.has_answered |= found is not None
    return bool(found)


def reaches(game: Walker[S, M], deal: Order, states: int, name: str) -> tuple[bool, Progress]:
    """Breadth first, so the line that it notes is a shortest. States of earlier deals are not gone into."""
    progress = Progress(states)
    game.note(line := (None, deal))
    if not _is_new(game, state := game.start(deal), 1):
        return False, progress
    if _holds(game, name, state, progress):
        return True, progress
    last = game.keep(_Waiting(state, line))
    at: _Waiting[S] | None = last
    mark = game.mark()
    while at:
        game.note(at.line)
        moves = _moves(game, at.state)
        for choice in _choices(game, at.state, moves):
            if not progress.spend():
                return False, progress
            state = _after(game, at.state, moves, onward := (at.line, choice))
            if _is_new(game, state, 1):
                if _holds(game, name, state, progress):
                    return True, progress
                last.following = game.keep(_Waiting(state, onward))
                last = last.following
        game.release(mark)
        at = at.following
    return False, progress


def on_offer(
    game: Walker[S, M], deal: Order, states: int, name: str, seat: int
) -> tuple[list[str], Progress]:
    """What the seat can get if the others always take their first choice. It can force nothing else."""
    progress, found = Progress(states), set()
    line: Line = (None, deal)
    game.note(line)
    waiting = [(game.start(deal), line)]
    while waiting:
        state, line = waiting.pop()
        game.note(line)
        if not _is_new(game, state, 1):
            continue
        found.update(game.prizes(name, state, seat))
        moves = _moves(game, state)
        for choice in _choices(game, state, moves):
            if not progress.spend():
                return [], progress
            waiting.append((_after(game, state, moves, (line, choice)), (line, choice)))
            if not moves or game.turn(state) != seat:
                break
    return sorted(found), progress


@dataclass
class _Aim:
    seat: int
    name: str | None  # of the function that lists prizes; None for a win
    prize: str
    progress: Progress
    decisive: list[Hashable]  # by depth, the words of the move that last settled a state
    has_peeked: bool = False


def forces(
    game: Walker[S, M], deal: Order, states: int, name: str | None, seat: int, prize: str
) -> tuple[bool | None, Progress]:
    """Minimax, against all the other seats and chance together. Play that goes round gets nothing.

    None if the seat can force it, but perhaps only by knowing a sealed move.
    """
    aim = _Aim(seat, name, prize, Progress(states), [None] * DEEPEST)
    game.note(line := (None, deal))
    found = _forces(game, game.start(deal), line, 0, aim)
    return None if found and aim.has_peeked else found, aim.progress


def _forces(game: Walker[S, M], state: S, line: Line, depth: int, aim: _Aim) -> bool:
    label = game.label(entry := game.entry(state))
    if label > _ON_LINE:
        return label == _FORCED
    game.examine(state)
    if (
        aim.prize in game.prizes(aim.name, state, aim.seat)
        if aim.name
        else aim.seat in (game.winners(state) or ())
    ):
        return True
    progress = aim.progress
    if label == _ON_LINE:
        progress.circles += 1
        return False
    if depth >= DEEPEST:
        progress.left = -1
        return False
    circles, moves = progress.circles, _moves(game, state)
    is_own = bool(moves) and game.turn(state) == aim.seat
    aim.has_peeked |= is_own and len(moves) > 1 and game.is_sealed(state)
    found = not is_own and game.winners(state) is None
    game.set_label(entry, _ON_LINE)
    for choice in _choices(game, state, moves, aim.decisive[depth]):
        if not progress.spend():
            return False
        mark = game.mark()
        onward = (line, choice)
        is_decisive = _forces(game, _after(game, state, moves, onward), onward, depth + 1, aim) == is_own
        game.release(mark)
        if is_decisive:
            found, aim.decisive[depth] = (
                is_own,
                game.words_of(moves[choice]) if isinstance(choice, int) else None,
            )
            break
    # A failure by a circle may hold only for this way here.
    game.set_label(entry, _FORCED if found else _NOT_FORCED if circles == progress.circles else 0)
    return found
