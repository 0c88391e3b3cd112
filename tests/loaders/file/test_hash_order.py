"""A result that depends on the order of a set is a violation under any PYTHONHASHSEED. Other uses are fine."""

# ruff: noqa: E501

import os
import subprocess
import sys

import pytest

from tests.sampling import some_in_each_run
from tests.tables import ROOT

GAME = """
import itertools
from dataclasses import dataclass, field
from enum import Enum
from cardproof import standard_deck, without
import helper

Suit = Enum("Suit", "C D H S")
{top}

@dataclass(frozen=True)
class State:
    hand: tuple
    pile: tuple = ()
    note: object = None
    turn: int = 0

ZONES = {{"hand": "everyone", "pile": "everyone"}}
def deck(rules): return {deck}
def start(deal, rules): return State(deal)
def moves(state): return {moves}
def apply(state, card):
    suits = {{c.suit for c in state.hand}}
    return State(without(state.hand, card), (*state.pile, card), ({note}))
def winners(state): return {winners} if len(state.pile) == 2 else None
def asked(state): return {asked}
MEASURES = {{"m": lambda state: {measure}}}
"""
PLAIN = {
    "top": "",
    "deck": 'standard_deck("2")',
    "moves": "state.hand",
    "note": "None",
    "winners": "[0]",
    "asked": "False",
    "measure": "1",
}
FAULTS = {
    "first": ("apply", {"note": "next(iter(suits))"}),
    "pop": ("apply", {"note": "suits.pop()"}),
    "a tie": ("apply", {"note": "max(frozenset(state.hand), key=lambda c: c.rank)"}),
    "a middle member": ("winners", {"winners": "[int(next(iter({'c', 'd', 'h', 's'})) == 'h')]"}),
    "enums": ("winners", {"winners": "[list(set(Suit) - {Suit.C})[0].value % 2]"}),
    "nested": ("apply", {"note": "next(itertools.chain.from_iterable([suits]))"}),
    "a view": ("apply", {"note": "list({'a': 1, 'b': 2}.keys() | ())[0]"}),
    "a view in a variable": ("winners", {"top": "KEYS = {'a': 1, 'b': 2, 'c': 3}.keys()", "winners": "[int(list(KEYS - ['c'])[0] == 'a')]"}),
    "neighbours": ("winners", {"winners": "[int(list({'c', 'd', 'h', 's'})[:2] == ['c', 'h'])]"}),
    "a middle constant": ("winners", {"top": "IS_RED = next(iter({'c', 'h', 's'})) == 'h'", "winners": "[int(IS_RED)]"}),
    "in a helper": ("apply", {"note": "helper.some(state.hand)"}),
    "used later": ("winners", {"note": "state.note or tuple(suits)", "winners": "[int(state.note[0] < state.note[1])]"}),
    "moves": ("moves", {"moves": "list(set(state.hand))[:2]"}),
    "a constant": ("winners", {"top": "ORDER = list({'a', 'b'})", "winners": "[ORDER.index('a')]"}),
    "the deck": ("deck", {"deck": "list(set(standard_deck('2')))"}),
    "hash": ("winners", {"winners": "[hash('seat') % 2]"}),
    "rare": ("apply", {"note": "str((state.hand, card)) == '((2s, 2d, 2c), 2d)' and min(suits, key=len)"}),
}  # fmt: skip
SOUND = {
    "moves": {"moves": "set(state.hand)"},
    "sorted": {"note": "sorted(suits)[0], max(suits), len(suits), any(s == 'h' for s in suits)"},
    "never looked at in order": {"note": "tuple(suits), {s: 1 for s in suits}", "winners": "[int('h' in state.note[0])]"},
    "numbers": {"note": "next(iter({9, 1, len(suits)})), {(1, 2), (0, 9)}.pop()"},
    "large numbers": {"moves": "set(state.hand)", "winners": "[int(next(iter({n * 17 for n in range(1, 8)})) == 34)]"},
    "an enum's value": {"top": "Kind = Enum('Kind', {'RED': frozenset('dh')})", "note": "Kind.RED"},
    "floats": {"measure": "sum(ord(s) / 7 for s in {c.suit for c in state.hand + state.pile})"},
    "a constant": {"top": "ORDER = list({'a', 'b'})", "winners": "[int('a' in ORDER)]"},
    "tests of class": {"winners": "[int(isinstance({1} | {2}, set) and type(frozenset().copy()) is frozenset)]"},
}  # fmt: skip


@pytest.fixture
def written(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "helper.py").write_text(
        "def some(cards):\n    [first, *_] = {*cards}\n    return first.name\n"
    )

    def write(parts):
        (tmp_path / "game.py").write_text(GAME.format(**PLAIN | parts))
        return "game.py"

    return write


@pytest.mark.parametrize("using", ["spec", pytest.param("engine", marks=pytest.mark.slow)])
@pytest.mark.parametrize(("function", "parts"), some_in_each_run(FAULTS.values(), 4), ids=FAULTS)
def test_a_dependence_is_a_violation(cli, written, function, parts, using):
    said, file = f"{function}() gives a result that depends on the order of a set", written(parts)
    ran = cli("search", file, "--reach", "asked", "--using", using)
    assert (ran.code, said in ran.err) == (2, True), ran.err
    violation = cli("check", file, "--seed", 0, "--json").json["failures"][0]
    assert (violation["check"], said in violation["message"]) == ("determinism", True)


@pytest.mark.parametrize(
    ("words", "parts"),
    some_in_each_run(
        [
            (("search", "--reach", "asked"), {"asked": "next(iter(set(state.hand))).suit == 'h'"}),
            (("study", "--jobs", 1), {"measure": "next(iter(set(state.pile))).suit == 'h'"}),
            (("study", "--jobs", 1), FAULTS["a constant"][1]),
            (
                ("study", "--jobs", 1, "--policy", "first"),
                {"top": "def first(state, moves, rng): return set(moves).pop()"},
            ),
            (("solve", "--seed", 0), FAULTS["a middle member"][1]),
        ],
        3,
    ),
)
def test_no_command_answers(cli, written, words, parts):
    ran = cli(words[0], written(parts), *words[1:])
    assert (ran.code, "depends on the order of a set" in ran.err.splitlines()[-1]) == (2, True)


@pytest.mark.parametrize("parts", SOUND.values(), ids=SOUND)
def test_another_use_is_none(cli, written, parts):
    assert (
        cli("search", written(parts), "--reach", "asked", "--using", "spec", "--json").json["evidence"]
        == "proof"
    )
    assert cli("check", "game.py", "--games", 20, "--hunt", 0).code == 0


def test_every_run_says_the_same():
    file = ROOT / "tests/data/faults/hash_order.py"
    command = [sys.executable, "-m", "cardproof", "search", file, "--force", "win", "--using", "spec"]
    runs = [
        subprocess.run(command, env=os.environ | {"PYTHONHASHSEED": seed}, capture_output=True)
        for seed in "123"
    ]
    assert {(run.returncode, run.stderr) for run in runs} == {(2, runs[0].stderr)}
