"""Players who try to keep a game from ending.

A circle is seen when a state comes back. But none does while a list of bids grows, and random players soon
stop passing.
"""

from collections.abc import Iterator
from contextlib import suppress
from random import Random
from typing import cast

from cardproof.loaders.file.calls import GameFault
from cardproof.loaders.file.position import Move, Position
from cardproof.tools.check.referee import Hole, Referee

_KINDS = 4  # of move that are tried from one position
_PATIENCE = 4  # rounds in which a kind of move cannot be made, after which it is given up
_TRIED = 100  # moves in a position, of which one must not end the game


def stalled_games(referee: Referee, games: int, seed: int) -> Iterator[Hole]:
    """From some point of each game on, the players make one kind of move whenever they can."""
    definition, rules = referee.definition, referee.rules
    deck = definition.deck(rules)
    for number in range(0 if definition.may_repeat else games):
        rng, line = Random(f"{seed} {number} stalling"), list[Position]()
        with suppress(GameFault):  # for random play and the hunt to report
            line = list(_played(Position(definition, rules, tuple(rng.sample(deck, len(deck))), False), rng))
        for start in (*line[:1], *rng.sample(line, min(2, len(line)))):
            for kind in _kinds(start, rng):
                if hole := _stalled(referee, start, kind, rng):
                    yield hole
                    return


def _played(at: Position, rng: Random) -> Iterator[Position]:
    while (at.moves or at.to_shuffle) and at.depth < at.definition.most_moves:
        yield at
        at = at.after(at.shuffle(rng) if at.to_shuffle else rng.choice(list(at.moves.values())))


def _kind_of(move: Move) -> str:
    return move.key.partition(" ")[0]


def _kinds(position: Position, rng: Random) -> list[str]:
    """Words such as `pass` come before numbers and cards."""
    cards = {card.name.lower() for card in position.definition.deck(position.rules)}
    kinds = sorted({*map(_kind_of, position.moves.values())})
    rng.shuffle(kinds)
    kinds.sort(key=lambda kind: kind in cards or (kind != "0" and not kind.isalpha()))
    return kinds[:_KINDS]


def _stalled(referee: Referee, at: Position, kind: str, rng: Random) -> Hole | None:
    """Not through a shuffle, which would give chance a way out."""
    most_moves, missed = referee.definition.most_moves, 0
    made: set[str] = set()  # which are tried first, as they did not end the game
    if 2 * at.depth > most_moves:
        return None
    with suppress(GameFault):
        while at.depth < most_moves:
            moves = rng.sample(list(at.moves.values()), len(at.moves))
            moves.sort(key=lambda move: (_kind_of(move) != kind, move.key not in made))
            missed = 0 if moves and _kind_of(moves[0]) == kind else missed + 1
            going_on = (each for each in map(at.after, moves[:_TRIED]) if each.winners is None)
            if missed > _PATIENCE * referee.rules.players or not (following := next(going_on, None)):
                return None
            at = following
            made.add(cast(Move, at.move).key)
        return _refereed(referee, at, kind)
    return None


def _refereed(referee: Referee, end: Position, kind: str) -> Hole | None:
    at = referee.follow(end.deal, end.history)
    if isinstance(at, Hole) and at.fault.check == "too-long":
        problem = (
            f"the game is not over after {end.depth:,} moves if the players choose '{kind}' whenever they "
            "can; if it need not end, set MAY_REPEAT = True, and if it may be longer, set MOST_MOVES"
        )
        return Hole(GameFault("too-long", at.fault.place, problem), at.position)
    return at if isinstance(at, Hole) else None
