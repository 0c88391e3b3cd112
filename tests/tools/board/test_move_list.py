"""A list of moves cannot be told from a plain list by any use of it."""

import copy
import operator
import pickle
from random import Random

import numpy as np
import pytest

from cardproof.tools.board.move_list import MoveList

PLAIN = [13, 11, 12]


def unfilled():
    return MoveList(operator.add, 10, [3, 1, 2])


def extended(moves):
    other = alias = [0]
    other += moves
    other[:0] = moves
    other.extend(moves)
    return alias


USES = [
    *(len, bool, list, tuple, set, sorted, repr, str, max, copy.copy, copy.deepcopy, extended),
    *(operator.itemgetter(place) for place in (0, -1, slice(1, None), np.int64(1))),
    *(operator.methodcaller(name) for name in ("pop", "sort", "reverse", "clear", "copy")),
    *(operator.methodcaller(name, 11) for name in ("append", "remove", "index", "count", "__contains__")),
    lambda moves: (operator.eq(moves, PLAIN), operator.eq(PLAIN, moves), operator.ne(unfilled(), moves)),
    lambda moves: operator.add([0], moves),
    lambda moves: operator.add(moves, unfilled()),
    lambda moves: operator.iadd(moves, unfilled()),
    lambda moves: operator.delitem(moves, 0),
    lambda moves: 2 * moves,
    lambda moves: [*reversed(moves)],
    lambda moves: Random(0).shuffle(moves),
    lambda moves: Random(0).sample(moves, 2),
    lambda moves: np.array(moves).tolist(),
    lambda moves: pickle.loads(pickle.dumps(moves)),
    lambda moves: isinstance(moves, list),
]


@pytest.mark.parametrize("use", USES)
def test_each_use(use):
    moves, plain = unfilled(), PLAIN.copy()
    assert use(moves) == use(plain)
    assert (len(moves), list(moves)) == (len(plain), plain)


def test_only_the_moves_that_are_looked_at_are_made():
    made = []
    moves = MoveList(lambda seat, word: made.append(word), 0, range(2184))
    moves[len(moves) // 2]
    assert made == [1092]
    with pytest.raises(IndexError):
        moves[2184]
