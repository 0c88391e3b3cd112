"""Exhaustive search, against answers that are worked out another way."""

from functools import cache
from itertools import permutations

import pytest

from cardproof import Card
from cardproof.games import find_game
from cardproof.native.relevance import need_of_states
from cardproof.search.permutations import count_orders, orders
from tests.sampling import some_in_each_run
from tests.tables import ROOT

SMALL = ("--set", "ranks=23", "--set", "hand=2")
HOLLYWOOD = (ROOT / "examples/hollywood.py", "--variant", "one-round", "--force", "places", "--seed", 0)
NIM = """
from dataclasses import dataclass, replace
from cardproof import Card

@dataclass(frozen=True)
class Rules:
    players: int = 2
    size: int = 6
    may_wait: bool = False

@dataclass(frozen=True)
class State:
    rules: Rules
    heap: tuple
    gone: tuple = ()
    turn: int = 0

ZONES = {"heap": "everyone", "gone": "everyone"}
deck = lambda rules: [Card("x")] * rules.size
start = lambda deal, rules: State(rules, deal)
moves = lambda state: range(not state.rules.may_wait, min(2, len(state.heap)) + 1)
apply = lambda s, n: replace(s, heap=s.heap[n:], gone=s.gone + s.heap[:n], turn=1 - s.turn)
winners = lambda state: None if state.heap else [1 - state.turn]
"""


@pytest.mark.parametrize("names", ["a", "abcd", "aabbc", "aaa"])
def test_each_order_comes_once(names):
    cards = list(map(Card, names))
    assert list(orders(cards)) == sorted(set(permutations(cards)))
    assert count_orders(cards) == len(set(permutations(cards)))


def test_a_state_that_one_deal_in_all_reaches(cli, game):
    last = "def is_last(state):\n    return str((state.hands, state.pile)) == '(((3h, 3c), (3d, 2h)), (2d,))'"
    found = cli("search", game(more=last), "--reach", "is-last", *SMALL, "--json").json
    assert (found["answer"], found["witness"]["deal"]) == ("yes", "3h 3d 3c 2h 2d 2c")


def test_a_witness_is_a_legal_game(cli, game):
    file = game(more="def is_long(state):\n    return len(state.pile) == 4")
    witness = cli("search", file, "--reach", "is_long", "--seed", 3, "--json").json["witness"]
    text = f"rules: {witness['rules']}\ndeal: {witness['deal']}\nmoves: {', '.join(witness['moves'])}"
    position = find_game(str(file)).spec.read_state(text)
    assert [len(p.state.pile) == 4 for p in position.line()] == [True] + [False] * len(witness["moves"])


def test_search_goes_through_every_shuffle(cli, game):
    more = (
        "def to_shuffle(state):\n    return state.stock if len(state.pile) == 1 and not state.turn else ()\n"
        "def shuffled(state, order):\n    return replace(state, stock=order, turn=1)\n"
        "def turned_over(state):\n    return str(state.stock) == '(3h, 3d, 3c)'"
    )
    deal = ("--deal", "2♣, 2d 2H 3c 3d 3h", "--set", "ranks=23", "--set", "hand=1")
    found = cli("search", game(more=more), "--reach", "turned_over", *deal, "--json").json
    assert found["witness"]["moves"] == ["shuffle 3h 3d 3c"]


def test_no_is_said_only_once_every_deal_is_tried(cli, game):
    command = ("search", game(), "--reach", "is_blocked", "--set", "ranks=23", "--set", "hand=1", "--json")
    whole = cli(*command).json
    assert (whole["answer"], whole["evidence"]) == ("no", "proof")
    assert cli(*command, "--states", whole["states"] - 1).json["answer"] == "unknown"


def test_a_planted_dead_deal(cli, game):
    assert cli("search", game(), "--dead", *SMALL, "--json").json["evidence"] == "proof"
    void = ("    out = [", "    if str(state.pile[0]) == '3h':\n        return []\n    out = [")
    found = cli("search", game(*void), "--dead", *SMALL, "--json").json
    assert (found["answer"], found["witness"]["deal"].split()[4]) == ("yes", "3h")


@pytest.mark.parametrize("question", [("--dead",), ("--reach", "is_blocked"), ("--force", "win")])
def test_a_search_cut_short_is_unknown(cli, game, question):
    ran = cli("search", game(), *question, "--seed", 0, "--states", 3, "--json")
    assert (ran.code, ran.json["answer"], ran.json["evidence"]) == (4, "unknown", "bounded")


@pytest.mark.parametrize("size", some_in_each_run(range(3, 8), 3))
def test_who_wins_at_nim(cli, tmp_path, size):
    (file := tmp_path / "nim.py").write_text(NIM)
    command = ("search", file, "--force", "win", "--set", f"size={size}", "--json")
    found = cli(*command, "--seed", 0).json
    assert found["forced"] == ([["win"], []] if size % 3 else [[], ["win"]])
    assert found["forcing_moves"] == ({"win": f"0 {size % 3}"} if size % 3 else {})
    assert cli(*command, "--set", "may_wait").json["forced"] == [[], []]


def test_force_names_a_move_only_for_one_start(cli, tmp_path):
    (file := tmp_path / "nim.py").write_text(NIM.replace('[Card("x")] * rules.size', '[*map(Card, "abcd")]'))
    command = ("search", file, "--force", "win", "--using", "spec")
    assert "first move for win: 0 1" in cli(*command, "--seed", 0).out
    every_deal = cli(*command).out
    assert ("in all of the 24 deals" in every_deal, "first move" in every_deal) == (True, False)


# Play reads only the top of `gone`. The prize is for the order of its first two cards.
BURIED = (
    NIM.replace('[Card("x")] * rules.size', '[*map(Card, "abcde")]').split("moves =")[0]
    + """
def moves(state): return state.heap
def apply(state, card):
    return replace(state, heap=tuple(c for c in state.heap if c != card), gone=(*state.gone, card))
def winners(state): return None if state.heap else []
def in_order(state, seat): return not state.heap and [c.name for c in state.gone[:2]] == ["e", "d"]
"""
)


@pytest.mark.slow
def test_force_merges_states_but_not_those_that_the_prize_tells_apart(cli, tmp_path, monkeypatch):
    (file := tmp_path / "buried.py").write_text(BURIED)
    command = ("search", file, "--seed", 0, "--json", "--force")
    assert cli(*command, "win").json["states"] < cli(*command, "win", "--using", "spec").json["states"]
    assert cli(*command, "in_order").json["forcing_moves"] == {"in_order": "0 e"}
    monkeypatch.setattr("cardproof.native.program.need_of_states", lambda *given: need_of_states(*given[:2]))
    caught = cli(*command, "in_order")
    assert caught.json["forced"] == [["in_order"], []]
    assert "whether two states are the same" in caught.err


def places_forced(players, seat, columns):
    """For one column, all that matters is which of its tokens are the seat's, and the room elsewhere."""

    @cache
    def forces(height, row, own, placed):
        if placed == sum(columns) - 2:
            return own[row : row + 1] == (True,)
        is_own = placed % players == seat
        options = [(is_own, *own)] * (len(own) < height) + [own] * (placed - len(own) < sum(columns) - height)
        return (any if is_own else all)(forces(height, row, option, placed + 1) for option in options)

    return [
        f"{letter}{row + 1}"
        for letter, height in zip("ABCD", columns, strict=False)
        for row in range(height)
        if forces(height, row, (), 0)
    ]


@pytest.mark.parametrize("players", [2, 3])
def test_a_smaller_hollywood_draft(cli, players):
    ran = cli(
        "search", *HOLLYWOOD, "--players", players, "--set", "columns=3,3,2", "--set", "tokens=6", "--json"
    )
    assert ran.json["forced"] == [places_forced(players, seat, (3, 3, 2)) for seat in range(players)]


@pytest.mark.parametrize("players", [2, 3, 4])
def test_the_manual_has_the_places_of_the_whole_draft(players):
    cells = [" ".join(places_forced(players, seat, (4, 4, 3, 3))) or "none" for seat in (0, 1)]
    assert not any(places_forced(players, seat, (4, 4, 3, 3)) for seat in range(2, players))
    manual = "".join((ROOT / "docs" / page).read_text() for page in ("solving.md", "own-games.md"))
    assert f"| {players} | {' | '.join(cells)} |" in manual
