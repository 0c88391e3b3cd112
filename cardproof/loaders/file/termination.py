"""Checks that play ends: no cycles, no positions with no way out, and no overlong games."""

from contextlib import suppress

from cardproof.core.node import Move
from cardproof.loaders.file.calls import GameFault
from cardproof.loaders.file.position import Position
from cardproof.loaders.file.tree import FileTree
from cardproof.search.traps import is_trapped

_VISITS_BEFORE_SEARCH = 4


def play_ends(position: Position) -> None:
    definition = position.definition
    if position.winners is not None:
        return
    visits = [other for other in position.line() if other.fingerprint == position.fingerprint]
    visits = [other for other in visits if other.key == position.key]
    if len(visits) > 1 and not definition.may_repeat:
        circle = position.history[visits[1].depth :]
        if all(isinstance(move, Move) for move in circle):  # chance could break the cycle
            last = "move leads" if len(circle) == 1 else f"{len(circle)} moves lead"
            problem = (
                f"the last {last} back to the same state, so the players can go on for ever; "
                "if that is intended, set MAY_REPEAT = True"
            )
            raise definition.fault("ending", "winners", problem)
    if len(visits) == _VISITS_BEFORE_SEARCH and _is_trapped(position):
        problem = (
            f"from here no play and no {'luck' if definition.has_rolls else 'shuffle'} ever ends the game"
        )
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
    with suppress(GameFault):  # a later fault is not part of this game's record
        return is_trapped(FileTree(position.definition, position.rules), position)
    return False
