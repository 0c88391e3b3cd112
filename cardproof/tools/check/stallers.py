"""Players who try to keep a game from ending.

A cycle shows when a state repeats. But no state repeats while a list of bids grows, and random players soon
stop passing.
"""

from collections.abc import Collection, Iterator
from contextlib import suppress
from random import Random
from typing import cast

from cardproof.core.node import Move, Node
from cardproof.core.violations import Fault, Violation
from cardproof.tools.check.referee import NodeViolation, Referee

_KINDS = 4  # of move that are tried from one position
_PATIENCE = 4  # rounds in which a kind of move cannot be made, after which it is given up
_TRIED = 100  # moves in a position, of which one must not end the game


def stalled_games(
    referee: Referee, start: Node | None, games: int, seed: int, first: int = 0
) -> Iterator[NodeViolation]:
    """From some point of each game on, the players make one kind of move whenever they can."""
    space, rules = referee.space, referee.rules
    if not (limit := space.move_limit):
        return
    cards = {card.name.lower() for card in space.game.spec.deck(rules)}
    for number in range(first, first + games):
        rng, line = Random(f"{seed} {number} stalling"), list[Node]()
        with suppress(Fault):  # random play and the fuzzer report it
            line = list(_played((start or space.random_start(rules, rng)).unchecked(), limit, rng))
        for node in (*line[:1], *rng.sample(line, min(2, len(line)))):
            for kind in _kinds(node, cards, rng):
                if violation := _stalled(referee, node, kind, limit, rng):
                    yield violation
                    return


def _played(at: Node, limit: int, rng: Random) -> Iterator[Node]:
    while at.depth < limit and (step := at.random_step(rng)):
        yield at
        at = at.after(step)


def _kinds(node: Node, cards: Collection[str], rng: Random) -> list[str]:
    """Words such as `pass` come before numbers and cards."""
    kinds = sorted({move.kind for move in node.moves.values()})
    rng.shuffle(kinds)
    kinds.sort(key=lambda kind: kind in cards or (kind != "0" and not kind.isalpha()))
    return kinds[:_KINDS]


def _stalled(referee: Referee, at: Node, kind: str, limit: int, rng: Random) -> NodeViolation | None:
    """It stops at a shuffle or a roll, which would give chance a way out."""
    missed, patience = 0, _PATIENCE * len(referee.space.seats(referee.rules))
    made: set[str] = set()  # these are tried first, as they did not end the game
    if 2 * at.depth > limit:
        return None
    with suppress(Fault):
        while at.depth < limit:
            moves = rng.sample(list(at.moves.values()), len(at.moves))
            moves.sort(key=lambda move: (move.kind != kind, move.key not in made))
            missed = 0 if moves and moves[0].kind == kind else missed + 1
            going_on = (each for each in map(at.after, moves[:_TRIED]) if each.winners is None)
            if missed > patience or not (following := next(going_on, None)):
                return None
            at = following
            made.add(cast(Move, at.move).key)
            try:
                referee.space.examine_own_laws(at)
            except Fault:
                break
        return _refereed(referee, at, kind)
    return None


def _refereed(referee: Referee, end: Node, kind: str) -> NodeViolation | None:
    if isinstance(found := referee.follow(end.restart(), end.history), Node):
        return None
    if found.check != "too-long":
        return found
    problem = (
        f"the game is not over after {end.depth:,} moves if the players choose '{kind}' whenever they "
        "can; if it need not end, set MAY_REPEAT = True, and if it may be longer, set MOST_MOVES"
    )
    return Violation(Fault(found.check, None, problem, found.place), found.history)
