"""Tichu's kernels for `trees.py`."""

from cardproof_engine.jit import Rows, Words, batch_kernel, kernel
from cardproof_engine.tichu.cards import MAH_JONG
from cardproof_engine.tichu.game import list_moves, list_turn, make_move
from cardproof_engine.tichu.legality import brings_wish
from cardproof_engine.tichu.moves import SINGLE
from cardproof_engine.tichu.playout import deal_at_random, play_out
from cardproof_engine.tichu.plays import BUFFER_SIZE
from cardproof_engine.tichu.state import STATE_WORDS, State, state_in
from cardproof_engine.trees import Tree


@kernel
def _forms(state: State, move: int) -> int:
    """With no wish, and with one for each of 13 ranks."""
    return 14 if move >= SINGLE and brings_wish(move, state.switches) else 1


@kernel
def _count(state: State, out: Words) -> int:
    total = 0
    for seat in range(4):
        count = list_moves(state, seat, out)
        total += count
        for index in range(count if state.hands[seat] & MAH_JONG else 0):
            total += _forms(state, out[index]) - 1
    return total


@batch_kernel
def count_moves(rows: Rows, out: Words) -> int:
    total = 0
    for row in range(len(rows)):
        total += _count(state_in(rows[row]), out)
    return total


@batch_kernel
def expand(rows: Rows, children: Rows, out: Words) -> tuple[int, int]:
    end = 0
    for row in range(len(rows)):
        state = state_in(rows[row])
        if end + _count(state, out) > len(children):
            return row, end
        for seat in range(4):
            for index in range(list_moves(state, seat, out)):
                for form in range(_forms(state, out[index])):
                    for word in range(STATE_WORDS):
                        children[end, word] = rows[row, word]
                    make_move(state_in(children[end]), seat, out[index], form + (form != 0))
                    end += 1
    return len(rows), end


@batch_kernel
def list_turns(rows: Rows, repeat: int, out: Words) -> int:
    """For a seat that is to lead or follow: its plays and its pass."""
    total = 0
    for _ in range(repeat):
        total = 0
        for row in range(len(rows)):
            total += list_turn(state_in(rows[row]), out)
    return total


@batch_kernel
def play_rounds(words: Words, count: int, rng: Words, out: Words) -> int:
    state, moves = state_in(words), 0
    for _ in range(count):
        state.scores[0] = state.scores[1] = 0
        deal_at_random(state, rng, out)
        moves += play_out(state, rng, out, out[:0])
    return moves


def tree() -> Tree:
    return Tree(count_moves, expand, list_turns, play_rounds, BUFFER_SIZE)
