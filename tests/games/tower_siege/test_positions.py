"""`solve tower-siege --position`."""

import json
from dataclasses import replace
from functools import partial
from itertools import permutations
from random import Random

import pytest

from cardproof.games.tower_siege.generators import late_position
from cardproof.games.tower_siege.solver import Continuation, Dead, solve
from cardproof_spec import tower_siege as spec

SMALL = "rules: ranks=3 lines=1 line_length=2 hand_size=1"


@pytest.fixture
def solved(solve_position):
    return partial(solve_position, "tower-siege")


def late_positions(count):
    rng = Random(1)
    states = (late_position(rng) for _ in range(count))
    return [state for state in states if not spec.outcome(state)]


def test_an_unseen_pile_is_winnable_if_some_order_is():
    mixed = 0
    for state in (state for state in late_positions(150) if len(state.pile) == 3):
        kinds = {type(solve(replace(state, pile=pile), 100, 10**8)[0]) for pile in permutations(state.pile)}
        if kinds <= {Continuation, Dead}:
            found = solve(state, 10**4, 10**8, any_pile=True)[0]
            assert isinstance(found, Continuation if Continuation in kinds else Dead)
            mixed += len(kinds) == 2
    assert mixed


def test_a_deal_as_a_position_has_the_deals_verdict_and_certificate(cli, solved, tmp_path):
    position, proof = cli("deal", "tower-siege", "--seed", 28, "--as-position").out, tmp_path / "proof.json"
    found = solved(position, "--certificate", proof, "--json").json
    assert (
        found
        == cli("solve", "tower-siege", "--deal", cli("deal", "tower-siege", "--seed", 28).out, "--json").json
    )
    assert cli("solve", "tower-siege", "--check", proof, "--json").json == found

    unseen = "\n".join("pile: ?" if line.startswith("pile") else line for line in position.splitlines())
    assert "if all play as below and the pile lies as shown" in solved(unseen).out
    proof.write_text(json.dumps(json.loads(proof.read_text()) | {"position": unseen}))
    assert cli("solve", "tower-siege", "--check", proof).code == 1


def test_a_lock_holds_however_the_pile_lies(cli, solved, tmp_path):
    position, proof = (
        f"{SMALL}; line 0: 2c 2d 2h 2s; hand 0: 3c; hand 1: 4c; pile: ?",
        tmp_path / "proof.json",
    )
    assert solved(position, "--certificate", proof).out.startswith("Dead, however the pile lies.")
    assert cli("solve", "tower-siege", "--check", proof).out.startswith("Dead, however the pile lies.")


@pytest.mark.parametrize(
    ("position", "flags", "complaint"),
    [
        (f"{SMALL}; line 0: 2c; hand 0: ?", [], "only the pile"),
        (f"{SMALL}; line 0: 2c; pile: 3c ?", [], "both cards and ?"),
        (f"{SMALL}; line 0: 2c; pile: ? ?", [], "except 11"),
        (f"{SMALL}; line 0: 2c; winner: 0", [], "nothing to solve"),
        (f"{SMALL}; line 0: 2c; discards: 3c; chores: turn-guard, face-guard 0", [], "line 0 is not empty"),
        (f"{SMALL}; line 0: 2c; pile: 3c", ["--deal", "2c"], "either --deal or --position"),
    ],
)
def test_bad_input(solved, position, flags, complaint):
    ran = solved(position, *flags)
    assert (ran.code, complaint in ran.err) == (2, True), ran.err


def test_other_commands_need_the_whole_pile(cli, tmp_path):
    (tmp_path / "position.txt").write_text(f"{SMALL}; pile: ?")
    assert "pile has a ?" in cli("moves", "tower-siege", "--position", tmp_path / "position.txt").err
