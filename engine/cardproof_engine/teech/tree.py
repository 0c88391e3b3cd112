"""Teech's kernels for `trees.py`."""

from cardproof_engine.jit import Rows, Words, batch_kernel, kernel
from cardproof_engine.teech import game
from cardproof_engine.teech.plays import MOST_MOVES
from cardproof_engine.teech.recorder import deal_at_random
from cardproof_engine.trees import Tree


@kernel
def _list(state: Words, out: Words) -> int:
    return game.list_turn(state, out) if game.in_play(state) else 0


@batch_kernel
def list_turns(rows: Rows, repeat: int, out: Words) -> int:
    total = 0
    for _ in range(repeat):
        total = 0
        for row in range(len(rows)):
            total += _list(rows[row], out)
    return total


@batch_kernel
def expand(rows: Rows, children: Rows, out: Words) -> tuple[int, int]:
    end = 0
    for row in range(len(rows)):
        count = _list(rows[row], out)
        if end + count > len(children):
            return row, end
        for index in range(count):
            for word in range(rows.shape[1]):
                children[end, word] = rows[row, word]
            game.make_move(children[end], out[index])
            end += 1
    return len(rows), end


@batch_kernel
def play_rounds(state: Words, count: int, rng: Words, out: Words) -> int:
    moves = 0
    for _ in range(count):
        state[game.PLAYED] = state[game.TABLE] = 0
        deal_at_random(state, rng)
        while game.in_play(state):
            game.make_move(state, game.random_move(state, rng, out))
            moves += 1
    return moves


def tree() -> Tree:
    return Tree(lambda rows, out: list_turns(rows, 1, out), expand, list_turns, play_rounds, MOST_MOVES)
