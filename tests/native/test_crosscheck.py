"""With a fault planted in the compiler, every command notices, says so, and gives Python's result."""

import ast
import json

import pytest

from cardproof.jit import layout
from cardproof.jit.codegen import expressions

pytestmark = pytest.mark.slow

GAME = """
from dataclasses import dataclass, replace
from cardproof import Card, without

@dataclass(frozen=True)
class Rules:
    players: int = 1

@dataclass(frozen=True)
class State:
    hand: tuple
    pile: tuple = ()
    code: int = 0
    bonus: int = 1

ZONES = {{"hand": "everyone", "pile": "everyone"}}
def deck(rules): return [Card(f"c{{rank}}", rank) for rank in range(1, 8)]
def start(deal, rules): return State(deal)
def moves(state): return state.hand
def apply(state, card):
    code, bonus = state.code * 10 + card.rank, state.bonus
    {apply}
    return State(without(state.hand, card), (*state.pile, card), code, bonus)
def winners(state): return None if state.hand else [0] * (state.bonus == 2)
def has_bonus(state): return state.bonus == 2
def pick(state, moves, rng): return moves[{pick}]
MEASURES = {{"m": lambda state: {measure}}}
"""
RARE = "if code == 7654: bonus ^= 3"  # the fault makes that 3
PLAIN = {"apply": "pass", "pick": "0", "measure": "1"}


@pytest.fixture
def faulty(tmp_path, monkeypatch):
    monkeypatch.setitem(expressions.OPERATIONS, ast.BitXor, layout.OR)

    def write(**parts):
        (file := tmp_path / "game.py").write_text(GAME.format(**PLAIN | parts))
        return file

    return write


@pytest.mark.parametrize(
    ("words", "field", "right"),
    [
        (("search", "--reach", "has_bonus"), "answer", "yes"),
        (("solve",), "verdict", "winnable"),
        (("search", "--force", "win"), "forced", [["win"]]),
    ],
)
def test_one_step_through_a_rare_branch(cli, faulty, monkeypatch, words, field, right):
    command = words[0], faulty(apply=RARE), *words[1:], "--seed", 0, "--json"
    ran = cli(*command)
    assert (ran.json[field], "disagree on `apply`" in ran.err) == (right, True)
    monkeypatch.setattr("cardproof.jit.codegen.scopes.Scope.pass_branch", lambda *_: None)
    assert cli(*command).json[field] != right


@pytest.mark.parametrize(
    ("parts", "flags", "named"),
    [
        ({"apply": RARE}, (), "`apply`"),
        ({"apply": "bonus ^= 3 * (state.code > 7_000)"}, (), "`apply`"),
        ({"measure": "state.bonus ^ 1 if state.code > 7_600_000 else 0"}, (), "MEASURES"),
        ({"pick": "(rng.randrange(9) ^ 1) % len(moves)"}, ("--policy", "pick"), "`pick`"),
    ],
    ids=["a rare branch", "no branch", "a measure", "a policy"],
)
def test_a_study_starts_over(cli, faulty, tmp_path, parts, flags, named):
    command = "study", faulty(**parts), "--deals", 1500, "--jobs", 1, "--json", *flags
    found = cli(*command, "--checkpoint", tmp_path / "kept").json
    assert ("disagree" in found["handed_back"], named in found["handed_back"]) == (True, True)
    assert found["rows"] == cli(*command, "--using", "spec").json["rows"]
    pieces = list(map(json.loads, (tmp_path / "kept").read_text().splitlines()[1:]))
    assert all("disagree" in str(piece) for piece in pieces)
    assert [piece["start"] for piece in pieces] == list(range(0, 1500, 50))


def test_perft_falls_back(cli, faulty, tmp_path):
    file = faulty(
        apply="if code == 7654: return State((), state.hand + state.pile) if code ^ 2 < code else state"
    )
    (start := tmp_path / "start.txt").write_text(cli("deal", file, "--seed", 0, "--as-position").out)
    flags = "perft", file, "--position", start, "--depth", 5, "--json"
    ran = cli(*flags)
    assert (ran.json["nodes"], "disagree" in ran.err) == (cli(*flags, "--using", "spec").json["nodes"], True)
