"""Seeded rounds with all that random play leaves out: calls, and wishes that stand for long."""

from random import Random

from cardproof.games.tichu.conversion import rules_of
from cardproof.tichu import Board
from cardproof_spec import tichu as spec


def state_of(game):
    return spec.read_state((game if isinstance(game, Board) else game.board()).position())


def lively_round(seed, start=None):
    """Yields one board after each of its moves."""
    rng = Random(seed)
    board = start or Board(seed=seed, **vars(rules_of(rng.getrandbits(8) if seed % 2 else 0)))
    yield board
    while not board.is_round_over():
        moves = board.legal_moves_of(rng.randrange(4)) if rng.random() < 0.3 else []
        moves = moves or board.legal_moves
        move = rng.choice([move for move in moves if move.kind and "MAH" in move.cards] or moves)
        if move.kind and "MAH" in move.cards and board.is_legal(move.with_wish(2)):
            move = move.with_wish(rng.randrange(2, 15))
        board.push(move)
        yield board
