"""Cases for any game, met in random play."""

from collections.abc import Callable, Iterator
from functools import partial
from random import Random
from typing import TYPE_CHECKING, Any

from cardproof.tools.conform.cases import Case
from cardproof.tools.conform.corpus import Family, repeatedly
from cardproof.tools.conform.protocol import Level
from cardproof_spec.errors import BadInput, IllegalMove

if TYPE_CHECKING:
    from cardproof.tools.conform.conformance import Dialect

LONGEST_WALK = 150  # legal moves
_COUNTS = {"judge": 3000, "list": 1500, "round": 60, "score": 150}

Begin = Callable[[Random], Case]


def dealt(dialect: "Dialect", rng: Random) -> Case:
    deck = dialect.spec.deck(dialect.rules)
    deal = tuple(dialect.game.as_dealt(rng.sample(deck, len(deck))))
    return Case("round", dialect.spec.start(deal, dialect.rules), deal=deal)


def families(
    dialect: "Dialect", level: Level, begin: Begin | None = None, name: str = "deals"
) -> list[Family]:
    def cases(rng: Random) -> Iterator[Case]:
        first = begin(rng) if begin else dealt(dialect, rng)
        return _CASES[level](dialect, first, list(_walk(dialect, first.start, rng)), rng)

    return [Family(f"{level} {name}", _COUNTS[level], repeatedly(cases))]


_Walk = list[tuple[Any, Any]]  # each state, and the move made in it


def _walk(dialect: "Dialect", state: Any, rng: Random) -> Iterator[tuple[Any, Any]]:
    """To the end of the round, in a game that has rounds."""
    spec = dialect.spec
    for _ in range(LONGEST_WALK):
        if (seat := spec.to_act(state)) is not None and (legal := spec.legal_moves(state, seat)):
            [move] = rng.choices(legal, [dialect.weight(state, move) for move in legal])
        elif (cards := spec.to_shuffle(state)) and spec.LONGEST_ROUND is None:
            move = spec.shuffled(rng.sample(cards, len(cards)))
        else:
            return
        yield state, move
        state = spec.apply(state, move)


def _misses(dialect: "Dialect", state: Any, walk: _Walk, rng: Random) -> list[Any]:
    """Moves from other moments of the same game, as they were made or made by the seat on turn."""
    spec, seat = dialect.spec, dialect.spec.to_act(state)
    moves = dialect.near_misses(state, [], rng)
    for _, move in rng.sample(walk, min(3, len(walk))):
        if hasattr(move, "seat"):
            words = spec.write_move(move).partition(" ")[2]
            moves += [move, spec.read_move(f"{move.seat if seat is None else seat} {words}", state)]
    return [move for move in moves if hasattr(move, "seat") and _is_illegal(dialect, state, move)]


def _is_illegal(dialect: "Dialect", state: Any, move: Any) -> bool:
    try:
        return isinstance(dialect.verdict(state, move), IllegalMove)
    except BadInput:
        return False


def _lists(dialect: "Dialect", first: Case, walk: _Walk, rng: Random) -> Iterator[Case]:
    for state, move in rng.sample(walk, min(25, len(walk))):
        if hasattr(move, "seat"):
            yield Case("list", state, seat=move.seat)


def _offers(dialect: "Dialect", first: Case, walk: _Walk, rng: Random) -> Iterator[Case]:
    for state, move in rng.sample(walk, min(15, len(walk))):
        if hasattr(move, "seat"):
            misses = [m for m in _misses(dialect, state, walk, rng) if dialect.fits("judge", state, m)]
            other = rng.choice(dialect.spec.legal_moves(state, move.seat))
            for offer in dict.fromkeys([move, other, *rng.sample(misses, min(3, len(misses)))]):
                yield Case("judge", state, (offer,))


def _round(dialect: "Dialect", first: Case, walk: _Walk, rng: Random) -> Iterator[Case]:
    moves, misses = [], partial(_misses, dialect, walk=walk, rng=rng)
    for state, move in walk:
        if rng.random() < 0.3 and (offers := misses(state)):
            moves.append(rng.choice(offers))
        moves.append(move)
    yield Case("round", first.start, tuple(moves), deal=first.deal)


def _scores(dialect: "Dialect", first: Case, walk: _Walk, rng: Random) -> Iterator[Case]:
    """The last move. Where play need not end, one more, so that the answer is not always yes."""
    others = rng.sample(walk, min(1, len(walk))) if dialect.spec.LONGEST_ROUND is None else []
    for state, move in [*walk[-1:], *others]:
        yield Case("score", state, (move,))


_CASES = {"list": _lists, "judge": _offers, "round": _round, "score": _scores}
