"""A fallback names all that keeps a game from compiling."""

import pytest

GAME = """\
import heapq, re
from dataclasses import dataclass, replace
from contextlib import nullcontext
from cardproof import standard_deck

@dataclass(frozen=True)
class State:
    hands: tuple
    pile: tuple = ()
    turn: int = 0

ZONES = {"hands": "owner", "pile": "everyone"}
def deck(rules): return standard_deck("2345")
def start(deal, rules):
    print("dealing")
    return State((frozenset(deal[:8]), frozenset(deal[8:])))

def moves(state):
    hand = state.hands[state.turn]
    first = list({c.rank for c in hand})[0]
    other = next(iter({c.rank + 1 for c in hand}))
    return [c
            for c in hand
            if c.rank >= first
            or re.match("x", c.name)]

def apply(state, card):
    with nullcontext():
        pass
    hands = tuple(h - {card} for h in state.hands)
    low = heapq.heapify([])
    return replace(state, hands=hands, pile=(*state.pile, card), turn=1 - state.turn)

def winners(state):
    if len(state.pile) > 99:
        return state.pile.frobnicate()
    return None if all(state.hands) else [0]
"""


def test_every_obstacle_is_named_at_its_line_in_one_run(cli, tmp_path):
    (file := tmp_path / "obstacles.py").write_text(GAME)
    remark = cli("study", file, "--deals", 2, "--jobs", 1, "--json").json["handed_back"]
    assert remark == (
        f"{file}, line 15: the compiler does not support print(), so Python runs it instead. "
        "Other obstacles: a result that may depend on the order of a set (line 20, line 21); "
        "re.match() (line 25); `with` (line 28); heapify() (line 31); "
        ".frobnicate() of this value (line 36)"
    )


@pytest.mark.slow
def test_a_fault_in_the_rules_lists_no_obstacles(cli, tmp_path):
    (file := tmp_path / "obstacles.py").write_text(
        GAME.replace('print("dealing")', "PILE.clear()") + "PILE = []"
    )
    assert (
        "Other obstacles" not in cli("study", file, "--deals", 2, "--jobs", 1, "--json").json["handed_back"]
    )
