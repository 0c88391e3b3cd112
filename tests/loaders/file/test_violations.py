"""`search` and `study` report the violations that would spoil their answers, in the words of `check`."""

import pytest

from cardproof.tools.check import shrinker
from tests.loaders.file.tutorial import line_with

SMALL = ("--set", "ranks=23", "--set", "hand=2")
NOTED = ("    turn: int = 0", "    turn: int = 0\n    note: object = None")
LISTS = "return plays(state, state.turn) or"
NEVER = "import random\ndef never(state):\n    return False\n"
COMMANDS = [("check", "--games", 3, "--seed", 0), ("search", "--reach", "never"), ("study", "--jobs", 1)]
OTHER_QUESTIONS = [("search", "--dead"), ("search", "--force", "win")]


def noting(value):
    return (*NOTED, "replace(state, turn=", f"replace(state, note={value}, turn=")


# The line to blame, words of the message, edits, more code.
FAULTS = {
    "no winners yet": (
        "def winners",
        "before its first move",
        (" if out or is_blocked(state) else None", ""),
        "",
    ),
    "no move": ("def moves", "has no legal move", (LISTS, "return [] if state.turn else"), ""),
    "random": ("def apply", "a different state", noting("random.random() < 1e-9"), ""),
    "own dice": ("def apply", "a different state", noting("DICE.random() < 1e-9"), "DICE = random.Random()"),
    "numpy": ("def apply", "a different state", noting("np.random.rand() < 1e-9"), "import numpy as np"),
    "system's chance": ("def apply", "a different state", noting("os.urandom(8)"), "import os"),
    "random moves": ("def moves", "moves() gives a different", (LISTS, f"random.random(); {LISTS}"), ""),
    "random winners": (
        "def winners",
        "winners() gives a different",
        ("out = [", "random.random(); out = ["),
        "",
    ),
    "lost card": ("def apply", "loses", ("(*state.pile, move)", "(move,)"), ""),
    "in place": (
        "def apply",
        "changes `note`",
        noting("object.__setattr__(state, 'note', [state.note])"),
        "",
    ),
    "two moves, one text": ("def moves", "are both written", (LISTS, "return [(1, 2), [1, 2]] or"), ""),
}


@pytest.mark.slow
@pytest.mark.parametrize(("line", "words", "edits", "more"), FAULTS.values(), ids=FAULTS)
def test_a_violation_is_reported_and_not_answered(cli, game, monkeypatch, line, words, edits, more):
    monkeypatch.setattr(shrinker, "_EFFORT", 0)
    file = game(*edits, more=NEVER + more)
    for command, *flags in COMMANDS + OTHER_QUESTIONS * (
        words in ("before its first move", "has no legal move")
    ):
        ran = cli(command, file, *flags, *SMALL)
        told = " ".join((ran.out + ran.err).split())
        assert ran.code == (1 if "again:" in told else 2), told
        assert (f"{line_with(line, file)}:" in told, words in told) == (True, True), told


def test_a_violation_that_only_a_search_finds_comes_with_its_way(cli, game):
    stuck = (
        "    if str(state.pile) == '(3h, 2h, 2d)':\n        return []\n    return plays(state, state.turn) or"
    )
    ran = cli(
        "search",
        game("    return plays(state, state.turn) or", stuck, more=NEVER),
        "--reach",
        "never",
        *SMALL,
    )
    assert (ran.code, "moves: 0 2h, 1 2d)" in " ".join(ran.err.split())) == (2, True)


def test_chance_in_one_rare_move(cli, game):
    rare = noting("str(state.pile) == '(3h, 2h)' and secrets.token_hex()")
    ran = cli(
        "search",
        game(*rare, more=f"{NEVER}import secrets"),
        "--reach",
        "never",
        *SMALL,
        "--deal",
        "2h 2d 3c 3d 3h 2c",
    )
    assert (ran.code, "a different state" in " ".join(ran.err.split())) == (2, True)


def test_a_question_may_not_use_chance(cli, game):
    file = game(more="import random\ndef lucky(state):\n    return random.random() < 1e-9")
    ran = cli("search", file, "--reach", "lucky", *SMALL)
    assert (ran.code, line_with("def lucky", file) in ran.err) == (2, True)


def test_a_question_that_never_answers_is_pointed_out(cli, game):
    file = game(more=f"{NEVER}def is_begun(state):\n    len(state.pile) > 1")
    for name, is_pointed_out in [("is_begun", True), ("never", False)]:
        found = cli("search", file, "--reach", name, "--seed", 0, *SMALL, "--json").json
        assert ("lack a return" in found["sentence"]) == is_pointed_out


def test_a_frozen_state_changed_by_force(cli, game):
    file = game(*noting("vars(state).update(note=[state.note])"))
    assert "changes `note`" in " ".join(cli("search", file, "--dead", *SMALL).err.split())


def test_chance_that_the_state_seeds_is_no_violation(cli, game):
    file = game(*noting("random.seed(len(state.pile)) or random.random()"), more="import random")
    assert cli("search", file, "--dead", "--seed", 0, *SMALL).code == 0
