import ast
import gc
import os
import subprocess
import sys

import pytest

from cardproof.games import find_game
from cardproof.jit import layout
from cardproof.jit.codegen import expressions
from cardproof.native.runner import NativeRunner
from cardproof.tools.bench.random_games import random_games
from tests.loaders.file.tutorial import line_with
from tests.native.games import edited
from tests.sampling import some_in_each_run
from tests.tables import ROOT

EXAMPLES = [
    "goofspiel",
    "black_hole",
    *(pytest.param(name, marks=pytest.mark.slow) for name in ("hearts", "hollywood", "bum_game")),
]
BOLD = """
def bold(state, moves, rng):
    rng.shuffle(moves)
    weights = [rng.randint(1, 3) + rng.random() for _ in moves]
    return rng.choice(rng.sample(rng.choices(moves, weights, k=40), 3))
"""


def studied(cli, file, *flags):
    ran = cli("study", file, "--jobs", 1, "--json", *flags)
    assert ran.code == 0
    return ran.json


@pytest.mark.parametrize("name", EXAMPLES)
def test_a_seed_gives_the_same_games_either_way(cli, name):
    flags = ROOT / "examples" / f"{name}.py", "--deals", 8, "--seed", 2**63 - 1
    compiled = studied(cli, *flags)
    assert compiled["handed_back"] is None
    assert compiled == studied(cli, *flags, "--using", "spec")


def test_a_policy_draws_the_same_random_numbers(cli, game):
    flags = game(more=BOLD), "--deals", 40, "--policy", "0=bold", "--policy", "1=search:6"
    compiled = studied(cli, *flags)
    assert (compiled["handed_back"], compiled["policy"]) == (None, "0=bold,1=search:6")
    assert compiled == studied(cli, *flags, "--using", "spec")


@pytest.mark.parametrize(
    ("code", "construct"),
    some_in_each_run(
        [
            ("sys.getsizeof(state)", "getsizeof()"),
            ("3 ** 20 * 3 ** (5 * len(state.pile))", "a number beyond 62 bits"),
            ("len(state.pile) < 6 or state.pile * 30_000", "a value this large"),
            ("list({card.suit for card in state.pile})[0]", "the order of a set"),
        ],
        3,
    ),
)
def test_what_cannot_be_compiled_runs_in_python_and_is_named(cli, game, code, construct):
    line = "    seat, hand = state.turn, state.hands[state.turn]\n"
    file = game(line, f"{line}    {code}\n", more="import sys")
    found = studied(cli, file, "--deals", 30)
    assert found["handed_back"].startswith(f"{line_with(code, file)}: ")
    assert construct in found["handed_back"]
    assert found["rows"] == studied(cli, file, "--deals", 30, "--using", "spec")["rows"]
    flags = "search", file, "--force", "win", "--seed", 5, "--json"
    searched = cli(*flags)
    assert (searched.json, searched.err.count("\n")) == (cli(*flags, "--using", "spec").json, 1)


def test_a_variable_that_python_changes_is_not_taken_for_a_constant(cli, game):
    line = "    seat, hand = state.turn, state.hands[state.turn]\n"
    edits = (line, f"{line}    if len(state.pile) == 7:\n        LOG.append(1)\n")
    edits += ("    return out if", "    out = [0] if LOG and out else out\n    return out if")
    compiled = studied(cli, game(*edits, more="LOG = []"), "--deals", 60)
    plain = studied(cli, game(*edits, more="LOG = [] "), "--deals", 60, "--using", "spec")
    assert compiled["rows"] == plain["rows"]


@pytest.mark.slow
def test_the_order_of_moves_does_not_depend_on_hashes(game):
    file = game("    return plays(state, state.turn) or", "    return set(plays(state, state.turn)) or")

    def output(hash_seed, *flags):
        command = [sys.executable, "-m", "cardproof", "study", file, "--deals", "40", "--jobs", "1", *flags]
        return subprocess.check_output(command, env=os.environ | {"PYTHONHASHSEED": hash_seed})

    assert output("1") == output("2", "--using", "spec")


def test_perft_counts_the_same(cli, game, tmp_path):
    (position := tmp_path / "start.txt").write_text(
        cli("deal", file := game(), "--seed", 3, "--as-position").out
    )
    flags = "perft", file, "--position", position, "--depth", 9, "--divide", "--json"
    compiled, plain = cli(*flags).json, cli(*flags, "--using", "spec").json
    assert (compiled["using"], plain["using"]) == ("engine", "spec")
    assert (compiled["nodes"], compiled["divide"]) == (plain["nodes"], plain["divide"])
    assert sum(plain["nodes"]) > 9


@pytest.mark.parametrize("question", [("--reach", "is_blocked"), ("--dead",), ("--force", "win")])
def test_a_search_answers_the_same(cli, game, question):
    flags = "search", game(), *question, "--seed", 4, "--json"
    compiled = cli(*flags)
    assert (compiled.json, compiled.err) == (cli(*flags, "--using", "spec").json, "")


def test_a_violation_beyond_pythons_reach_is_reported(cli, game):
    line = "    seat, hand = state.turn, state.hands[state.turn]\n"
    file = game(line, f"{line}    assert len(state.pile) < 9\n", more="never = lambda state: False")
    ran = cli("search", file, "--reach", "never", "--states", 50_000)
    assert (ran.code, line_with("assert len", file) in ran.err, "deal: " in ran.err) == (2, True, True)


@pytest.mark.parametrize("name", EXAMPLES)
def test_verify_agrees_with_the_compiled_game(cli, name):
    found = cli("verify", ROOT / "examples" / f"{name}.py", "--examples", 2, "--seed", 1, "--json")
    assert (found.code, found.err, found.json["positions"] > 20) == (0, "", True)


def test_a_compiler_bug_is_caught(cli, game, monkeypatch):
    file = game(more="# with a faulty compiler")
    monkeypatch.setitem(expressions.OPERATIONS, ast.Mod, layout.FLOOR_DIVIDE)
    assert "disagree on `apply`" in studied(cli, file, "--deals", 6)["handed_back"]
    ran = cli("verify", file, "--examples", 5, "--seed", 1)
    assert (
        ran.code,
        "the engine has 'turn: 0', but the spec has 'turn: 1'" in " ".join(ran.out.split()),
    ) == (1, True)
    assert "again: cardproof verify follow.py --seed 1" in ran.out


def test_verify_does_not_compare_python_with_itself(cli, game):
    ran = cli("verify", game("def moves(state):\n", "def moves(state):\n    id(state)\n"))
    assert (ran.code, "id()" in ran.err, "no engine to verify" in ran.err) == (2, True, True)


def test_a_game_runs_where_the_compiler_cannot(cli, game, monkeypatch):
    monkeypatch.delattr("ctypes.pythonapi")
    assert "this file on this system" in studied(cli, game(more="# elsewhere"), "--deals", 6)["handed_back"]


def test_the_heap_needs_no_advice_that_only_linux_takes(cli, game, monkeypatch):
    for name in ("MADV_HUGEPAGE", "MADV_DONTNEED"):
        monkeypatch.delattr(f"mmap.{name}")
    assert cli("search", game(more="# portable"), "--dead", "--seed", 4).err == ""


def test_a_policy_that_shuffles_the_state_is_a_violation(cli, game):
    edits = "stock=deal[dealt + 1 :]", "stock=list(deal[dealt + 1 :])"
    file = game(*edits, more="stir = lambda state, moves, rng: rng.shuffle(state.stock) or moves[0]")
    ran = cli("study", file, "--policy", "stir", "--jobs", 1)
    assert (ran.code, "stir() changes `stock`" in ran.err) == (2, True)


def test_bench_says_whether_it_compiled(cli, game, monkeypatch):
    monkeypatch.setattr("cardproof.tools.bench.random_games._WARMING_SECONDS", 0.01)
    monkeypatch.setattr("cardproof.tools.bench.random_games._RUN_SECONDS", 0.002)
    monkeypatch.setattr("cardproof.tools.bench.timer.RUN_SECONDS", 0.002)
    found = cli("bench", game(), "--json").json
    assert found["compiled"] is True
    assert min(found["compile_s"], found["games_per_s"], found["plain_games_per_s"]) > 0
    ran = cli("bench", game("def moves(state):\n", "def moves(state):\n    id(state)\n"), "--json")
    assert (ran.json["compiled"], ran.json["compile_s"], ran.err.count("\n")) == (False, None, 1)


def ctrl_c_soon():
    """From another process, since a thread would wait for the GIL, which compiled code holds."""
    gc.collect()  # Python ignores a KeyboardInterrupt in a finaliser, such as that of an earlier test's code
    return subprocess.Popen(["sh", "-c", f"sleep 0.3; kill -INT {os.getpid()}"])


def test_ctrl_c_stops_compiled_code(tmp_path):
    own = find_game(str(edited(tmp_path, "goofspiel")))
    runner = NativeRunner(own.definition, own.rules(), [random_games])
    with pytest.raises(KeyboardInterrupt), ctrl_c_soon():
        runner.run(random_games, own.rules(), 0, 10**6, 2000)


def test_ctrl_c_stops_slow_calls(game):
    """Few calls, each nearly as long as one may be."""
    line = "    seat, hand = state.turn, state.hands[state.turn]\n"
    slow = "    assert sum(n % 7 for n in range(90_000_000))\n"
    own = find_game(str(game(line, line + slow)))
    runner = NativeRunner(own.definition, own.rules(), [random_games], is_checked=False)
    with pytest.raises(KeyboardInterrupt), ctrl_c_soon():
        runner.run(random_games, own.rules(), 0, 10**6, 2000)
