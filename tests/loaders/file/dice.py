"""A tiny game with rolls, whose parts a test can replace."""

from pathlib import Path
from string import Template

import pytest

_GAME = Template("""
from collections import Counter
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import product

from cardproof import standard_deck, without


@dataclass(frozen=True)
class Rules:
    players: int = 1
    goal: int = 12


@dataclass(frozen=True)
class State:
    rules: Rules
    hand: tuple
    pile: tuple = ()
    is_due: bool = True
    pips: int = 0
    note: int = 0
    turn: int = 0


ZONES = {"hand": "everyone", "pile": "everyone"}
TWO_DICE = [one + other for one in range(1, 7) for other in range(1, 7)]


def deck(rules):
    return standard_deck(ranks="$ranks", suits="c")


def start(deal, rules):
    return State(rules, deal)


def to_roll(state):
    return ($outcomes) if state.is_due else None


def rolled(state, outcome):
    $rolling
    return replace(state, is_due=False, pips=state.pips + $value)


def moves(state):
    return $moves


def apply(state, card):
    $applying
    return replace(state, hand=without(state.hand, card), pile=(*state.pile, card), is_due=True)


def winners(state):
    if state.hand:
        return None
    return [0] if $wins else []


$more
""")
_PARTS = {
    "ranks": "2",
    "outcomes": "TWO_DICE",
    "rolling": "pass",
    "value": "outcome",
    "moves": "state.hand",
    "applying": "pass",
    "wins": "state.pips >= state.rules.goal",
    "more": "",
}


@pytest.fixture
def dice(tmp_path, monkeypatch):
    """There is one roll before each card is played."""
    monkeypatch.chdir(tmp_path)

    def write(name="dice.py", **parts):
        (file := Path(name)).write_text(_GAME.substitute(_PARTS | parts))
        return file

    return write
