"""Tower Siege's kernels for `trees.py`."""

from cardproof_engine.jit import Rows, Words, batch_kernel, kernel
from cardproof_engine.tower_siege import game
from cardproof_engine.tower_siege.playout import RANDOM, play_game, shuffle_into_order
from cardproof_engine.tower_siege.state import NONE, game_in, state_in
from cardproof_engine.trees import Tree

_MOST_TURNS = 1000  # of a random game


@kernel
def _list(words: Words, out: Words) -> int:
    rules, state = game_in(words), state_in(words)
    return 0 if game.to_act(rules, state) == NONE else game.list_moves(rules, state, out)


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
            game.make_move(game_in(children[end]), state_in(children[end]), out[index])
            end += 1
    return len(rows), end


@batch_kernel
def play_rounds(words: Words, count: int, rng: Words, out: Words) -> int:
    """Plays whole games, and counts their turns."""
    rules, state, turns = game_in(words), state_in(words), 0
    for _ in range(count):
        shuffle_into_order(rules, (1 << 4 * rules.ranks) - 1, rng)
        game.deal(rules, state)
        turns += play_game(rules, state, RANDOM, _MOST_TURNS, rng, out)[1]
    return turns


def tree() -> Tree:
    return Tree(lambda rows, out: list_turns(rows, 1, out), expand, list_turns, play_rounds, game.MOST_MOVES)
