"""The pile pool changes no answer, whether or not it has room."""

import pytest

from cardproof.games import find_entry
from cardproof.native import shared
from cardproof.native.runtime import piles
from cardproof.search.searcher import Limits
from cardproof.tools.search.questions import Search

# Every order of some numbers is reached twice, and is stored in a nested tuple beside a constant one.
GAME = """
from dataclasses import dataclass
from typing import NamedTuple
from cardproof import Card

@dataclass(frozen=True)
class Rules:
    players: int = 1

class State(NamedTuple):
    pile: tuple
    rows: tuple = ((), (1, 2))
    constant: tuple = ((3,), (True,))

ZONES = {"pile": "everyone"}
def deck(rules): return [Card("a")]
def start(deal, rules): return State(deal)
def moves(state): return [(n, way) for n in range(8) if n not in state.rows[0] for way in "xy"]
def apply(state, move): return state._replace(rows=((*state.rows[0], move[0]), state.rows[1]))
def winners(state): return [] if len(state.rows[0]) == 7 else None
def is_spoilt(state): return state.constant != ((3,), (True,)) or state.rows[1] != (1, 2)
"""


@pytest.mark.slow
def test_each_state_is_visited_once_even_when_the_pool_is_full(tmp_path):
    (file := tmp_path / "game.py").write_text(GAME)
    entry = find_entry(str(file))
    search = Search(entry.space, entry.game.rules(), None, Limits())
    assert search.reach("is_spoilt").answer == "no"
    assert search.spent == 1 + 2 * (8 + 56 + 336 + 1680 + 6720 + 20160 + 40320)
    assert search._searcher.runner.program.executable.heap[shared.PILES_USED] > 0.99 * piles.POOL_SIZE
