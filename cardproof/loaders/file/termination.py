"""Whether play ends: circles, positions with no way out, and games that go on too long."""

from collections.abc import Sequence
from contextlib import suppress

from cardproof.core.parts import M, S
from cardproof.loaders.file.calls import GameFault
from cardproof.loaders.file.permutations import following_order
from cardproof.loaders.file.position import Move, Position
from cardproof.loaders.file.walker import Order, PlainWalker, Walker

_VISITS_BEFORE_SEARCH = 4
_STATES_IN_A_TRAP = 2000


def is_trapped(game: Walker[S, M], state: S) -> bool:
    """Whether a short search shows that no play and no shuffle ends the game. It uses the table."""
    game.forget()
    waiting, left = [state], _STATES_IN_A_TRAP
    while waiting:
        if game.winners(state := waiting.pop()) is not None or left < 0:
            return False
        if game.label(entry := game.entry(state)):
            continue
        game.set_label(entry, 1)
        order: Order | None = game.to_shuffle(state)
        for move in () if order else game.moves(state):
            waiting.append(game.apply(state, move))
            left -= 1
        while order and left >= 0:
            waiting.append(game.shuffled(state, order))
            order, left = following_order(order), left - 1
    return True


def first_trapped(game: Walker[S, M], line: Sequence[S]) -> int | None:
    """The place of the first such state in a game. All that follow it are trapped too."""
    low, high = 0, len(line) - 1
    if not is_trapped(game, line[high]):
        return None
    while low < high:
        middle = (low + high) // 2
        low, high = (low, middle) if is_trapped(game, line[middle]) else (middle + 1, high)
    return low


def play_ends(position: Position) -> None:
    definition = position.definition
    if position.winners is not None:
        return
    visits = [other for other in position.line() if other.fingerprint == position.fingerprint]
    visits = [other for other in visits if other.key == position.key]
    if len(visits) > 1 and not definition.may_repeat:
        circle = position.history[visits[1].depth :]
        if all(isinstance(move, Move) for move in circle):  # a shuffle would give chance a way out
            last = "move leads" if len(circle) == 1 else f"{len(circle)} moves lead"
            problem = (
                f"the last {last} back to the same state, so the players can go on for ever; "
                "if that is meant, set MAY_REPEAT = True"
            )
            raise definition.fault("ending", "winners", problem)
    if len(visits) == _VISITS_BEFORE_SEARCH and _is_trapped(position):
        problem = "from here no play and no shuffle ever ends the game"
        _abandon(position, "ending", f"{problem}; if that is a loss, set STALEMATE_LOSES = True")
    elif position.depth >= definition.most_moves:
        problem = f"the game is not over after {position.depth:,} moves; if it may be longer, set MOST_MOVES"
        goes_round = len({other.fingerprint for other in position.line()}) <= position.depth
        _abandon(position, "too-long", problem, goes_round)


def _abandon(position: Position, check: str, problem: str, goes_round: bool = True) -> None:
    if not (position.definition.stalemate_loses and goes_round):
        raise position.definition.fault(check, "winners", problem)
    position.is_abandoned = True


def _is_trapped(position: Position) -> bool:
    with suppress(GameFault):  # a fault further on is not on this game's record
        return is_trapped(PlainWalker(position.definition, position.rules), position)
    return False
