"""HINT and INTERCHANGEABLE may speed up a search, and never make it lie."""

import runpy
from random import Random

import pytest

from cardproof.games import find_entry
from cardproof.search import best_first
from cardproof.search.searcher import Limits
from cardproof.search.solver import solve, solver_for
from cardproof_spec.errors import BadInput
from tests.native.games import edited
from tests.tables import ROOT

# The card can go round the piles, and leave only from the last.
ROUND = """
from dataclasses import dataclass
from typing import NamedTuple
from cardproof import Card

@dataclass(frozen=True)
class Rules:
    players: int = 1

class State(NamedTuple):
    piles: tuple
    gone: tuple = ()
    turn: int = 0

ZONES = {"piles": "everyone", "gone": "everyone"}
def deck(rules): return [Card("a")]
def start(deal, rules): return State((deal, (), ()))
def moves(state): return ["on"] + ["out"] * len(state.piles[2])
def apply(state, move):
    return State(state.piles[2:] + state.piles[:2]) if move == "on" else State(((),) * 3, state.piles[2])
def winners(state): return [0] if state.gone else None
"""
SMALL = (
    "ranks: int = 13",
    "ranks: int = 4",
    "columns: int = 8",
    "columns: int = 3",
    "cells: int = 4",
    "cells: int = 1",
)
SPACE = "        if len(tops) < len(state.columns):"
HOME = "== card.rank - 1:"
KINGS_HOME = HOME, "== card.rank - 1 and (card.name != '4s' or state.columns[0][-1:] == (card,)):"
ASYMMETRIES = {
    "only column 0 takes a king": (SPACE, f"{SPACE[:-1]} and (card.rank < 4 or not state.columns[0]):"),
    "one king goes home only from column 0": KINGS_HOME,
    "column 0 must not be the last": (
        "        return [0]\n",
        "        return [0]\n    if not any(state.columns[1:]):\n        return []\n",
    ),
}
NO_HINT, NO_DECLARATION = ("def HINT", "def hint"), ('INTERCHANGEABLE = ["columns"]', "")


@pytest.fixture
def round_game(tmp_path):
    def write(more):
        (file := tmp_path / "round.py").write_text(ROUND + more)
        return file

    return write


@pytest.fixture
def unsampled(monkeypatch):
    """Python's samples miss everything, as they may if an asymmetry is rare."""
    monkeypatch.setattr("cardproof.native.crosscheck.CrossCheck._can_interchange", lambda *_: True)
    monkeypatch.setattr("cardproof.search.solver._CONFIRMED_STATES", 1)


def solver_of(file, compiles=True, states=None):
    entry = find_entry(str(file))
    solver = solver_for(entry.space, entry.game.rules(), Limits(compiles, states, 300))
    return solver, lambda seed: solve(solver, [tuple(entry.game.deal(solver.rules, seed))])


def is_winnable(file, seed):
    own, game = runpy.run_path(file), find_entry(str(file)).game
    seen = {start := own["start"](tuple(game.deal(game.rules(), seed)), own["Rules"]())}
    waiting = [start]
    while waiting:
        if own["winners"](state := waiting.pop()):
            return True
        waiting += (new := {own["apply"](state, move) for move in own["moves"](state)} - seen)
        seen |= new
    return False


def test_a_wrong_declaration_is_caught_by_a_sample_or_by_the_second_search(round_game, request):
    _, decision = solver_of(round_game('INTERCHANGEABLE = ["piles"]'))
    with pytest.raises(BadInput, match=r"round.py, line 22: these piles are not interchangeable"):
        decision(0)
    request.getfixturevalue("unsampled")
    with pytest.raises(BadInput, match=r"line 22: .* can be won seems dead .*deal: a"):
        decision(0)


@pytest.mark.slow
def test_a_sample_names_the_move_that_has_no_match(round_game, cli):
    file = round_game(
        'INTERCHANGEABLE = "piles"\ndef moves(state): return ["on"] + ["out"] * len(state.piles[1])'
    )
    file.write_text(file.read_text().replace("3, state.piles[2]", "3, state.piles[1]"))
    ran = cli("solve", file, "--seed", 0)
    assert (ran.code, "'out' in the second of these states has no match" in " ".join(ran.err.split())) == (
        2,
        True,
    )


@pytest.mark.slow
@pytest.mark.parametrize(
    "command", [("solve", "--seed", 0), ("search", "--dead"), ("study", "--solve", "--jobs", 1)]
)
def test_no_command_calls_the_game_dead(round_game, cli, unsampled, command):
    ran = cli(command[0], round_game('INTERCHANGEABLE = ["piles"]'), *command[1:])
    assert (ran.code, "not interchangeable" in " ".join(ran.err.split())) == (2, True)


@pytest.mark.slow
def test_what_rests_on_no_declaration(round_game, cli, unsampled):
    file = round_game('INTERCHANGEABLE = ["piles"]')
    assert cli("search", file, "--force", "win", "--json").json["forced"] == [["win"]]
    assert cli("search", file, "--reach", "win", "--json").json["answer"] == "yes"
    cut_short = cli("solve", file, "--seed", 0, "--states", 3, "--json").json
    assert (cut_short["verdict"], "could not confirm" in cut_short["reason"]) == ("unknown", True)


@pytest.mark.slow
@pytest.mark.parametrize("hint", [(), NO_HINT], ids=["best first", "depth first"])
@pytest.mark.parametrize("asymmetry", ASYMMETRIES.values(), ids=ASYMMETRIES)
def test_a_rare_asymmetry_gives_no_false_verdict(tmp_path, unsampled, asymmetry, hint):
    _, decision = solver_of(file := edited(tmp_path, "freecell", *SMALL, *asymmetry, *hint))
    verdicts, caught = set(), 0
    for seed in range(60):
        try:
            verdicts.add(verdict := decision(seed).verdict)
        except BadInput as error:
            verdict = "winnable" if "seems dead" in str(error) else error
            caught += 1
        assert verdict == ("winnable" if is_winnable(file, seed) else "dead")
    assert "dead" in verdicts
    assert caught or asymmetry != KINGS_HOME  # there, the first search does say dead


@pytest.mark.slow
@pytest.mark.parametrize(
    "edits",
    [
        NO_HINT,
        NO_DECLARATION,
        ('["columns"]', '["columns", "cells"]'),
        (*NO_DECLARATION, "return cost", "return -cost / 7"),
        (*NO_DECLARATION, "return cost", "return 0"),
    ],
)
def test_a_true_declaration_and_any_hint_leave_the_verdicts(tmp_path, monkeypatch, edits):
    monkeypatch.setattr(best_first, "_PATIENCE", 10)
    solver, decision = solver_of(file := edited(tmp_path, "freecell", *SMALL, *edits))
    truth = ["winnable" if is_winnable(file, seed) else "dead" for seed in range(30)]
    assert [decision(seed).verdict for seed in range(30)] == truth
    assert (set(truth), solver.runner.remark) == ({"winnable", "dead"}, None)


@pytest.mark.slow
def test_fields_that_are_reordered_together(round_game):
    """The card moves to any pile, and leaves from the one with a mark."""
    more = """
class State(NamedTuple):
    piles: tuple
    gone: tuple = ()
    marks: tuple = (0, 0, 1)
def moves(state): return [0, 1, 2] + ["out"] * any(p and m for p, m in zip(state.piles, state.marks))
def apply(state, move):
    card = sum(state.piles, ())
    return State(tuple(card * (i == move) for i in range(3)), card * (move == "out"))
"""
    assert solver_of(round_game(more + 'INTERCHANGEABLE = [("piles", "marks")]'))[1](0).verdict == "winnable"
    with pytest.raises(BadInput, match="not interchangeable"):
        solver_of(round_game(more + 'INTERCHANGEABLE = ["piles", "marks"]'))[1](0)


def test_best_first_drops_no_state(round_game, monkeypatch):
    monkeypatch.setattr(best_first, "_PATIENCE", 3)
    more = f"""
class State(NamedTuple):
    piles: tuple
    gone: tuple = ()
    at: int = 0
def moves(state): return ["left", "right"]
def apply(state, move): return state._replace(at=(2 * state.at + (move == "right")) % 61)
def HINT(state): return {Random(0).choices(range(20), k=61)}[state.at]
"""
    found = solver_of(round_game(more), compiles=False)[1](0)
    assert (found.verdict, found.states) == ("dead", 1 + 2 * 61)


@pytest.mark.parametrize("using", ["spec", pytest.param("engine", marks=pytest.mark.slow)])
@pytest.mark.parametrize(
    ("more", "said"),
    [
        ("INTERCHANGEABLE = True", "lists fields of the state"),
        ("INTERCHANGEABLE = [()]", "lists fields of the state"),
        ("INTERCHANGEABLE = ['pile']", "the fields of the state are piles, gone, turn"),
        ("INTERCHANGEABLE = ['turn']", "must be a tuple or a list"),
        ("INTERCHANGEABLE = ['piles', ('piles', 'gone')]", "twice"),
        ("INTERCHANGEABLE = [('piles', 'gone')]", "their lengths differ"),
        ("def HINT(): return 0", "must take (state)"),
        ("def HINT(state): pass", "does it lack a return?"),
        ("def HINT(state): return 'near'", "must return an int or a float"),
        ("def HINT(state): return 1 // len(state.piles[1])", "ZeroDivisionError"),
    ],
)
def test_a_mistake_is_reported_with_its_place(round_game, cli, using, more, said):
    ran = cli("solve", round_game(more), "--seed", 0, "--using", using)
    error = " ".join(ran.err.split())
    assert (ran.code, said in error, "round.py, line 22" in error) == (2, True, True), error
    assert "compiler" not in error


@pytest.mark.parametrize("more", ["HINT = 'a kind of move'", "class HINT: pass", "def hint(state): 1 / 0"])
def test_other_uses_of_the_word_hint(round_game, more):
    assert solver_of(round_game(more), compiles=False)[1](0).verdict == "winnable"


def test_a_win_is_shortened(round_game, cli):
    more = """
class State(NamedTuple):
    piles: tuple
    gone: tuple = ()
    at: int = 0
def moves(state): return ["crawl", "leap"]
def apply(state, move): return state._replace(at=min(30, state.at + (1 if move == "crawl" else 7)))
def winners(state): return [0] if state.at == 30 else None
"""
    assert solver_of(file := round_game(more), compiles=False)[1](0).win.depth == 30
    assert len(cli("solve", file, "--seed", 0, "--using", "spec", "--json").json["moves"]) == 5


@pytest.mark.slow
def test_freecell(cli):
    file = ROOT / "examples/freecell.py"
    found = cli("study", file, "--solve", "--deals", 20, "--states", 100_000, "--jobs", 1, "--json").json
    assert (found["winnable"], found["handed_back"]) == (20, None)
    assert len(cli("solve", file, "--seed", 1, "--json").json["moves"]) < 130
    cards, deal, number = runpy.run_path(file)["deck"](find_entry(str(file)).game.rules()), [], 11982
    while cards:  # Microsoft's famous dead deal
        number = (number * 214013 + 2531011) & 0x7FFFFFFF
        index = (number >> 16) % len(cards)
        cards[index], cards[-1] = cards[-1], cards[index]
        deal.append(cards.pop().name)
    assert cli("solve", file, "--deal", " ".join(deal), "--json").json["verdict"] == "dead"
