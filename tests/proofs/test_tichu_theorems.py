"""`cardproof prove` establishes the theorems. Here each sort of them fails when the model is wrong."""

from dataclasses import replace

import pytest

from cardproof import catalogue
from cardproof_proofs.answers import ProofFault
from cardproof_proofs.logic import both, either
from cardproof_proofs.questions import NamedQuestion
from cardproof_proofs.solver import prove
from cardproof_proofs.tichu.model import combinations, steps, trick
from cardproof_proofs.tichu.model import round as rounds
from cardproof_proofs.tichu.model.cards import CardSet
from cardproof_proofs.tichu.model.combinations import covers
from cardproof_proofs.tichu.theorems import edge_cases, flow, most_plays, opening, passing, plays, score_range
from cardproof_spec.tichu import Rules
from cardproof_spec.tichu.cards import DOG, DRAGON, PHOENIX, SUITED


def losing_what_lies_beneath(state, move):
    return replace(trick.after(state, move), beneath=CardSet.known(()))


def keeping_the_turn(state, move):
    return replace(trick.after(state, move), turn=state.turn)


FAULTS = [
    (plays.strict_order, plays, "covers", lambda a, b: either(covers(a, b), a.is_bomb)),
    (plays.bombs_are_ordered, plays, "covers", lambda a, b: both(covers(a, b), a.kind == b.kind)),
    (plays.lone_phoenix, combinations, "lone_phoenix_halves", lambda table: 29),
    (plays.two_readings, plays, "ACE", 15),
    (plays.top_plays, plays, "DRAGON", PHOENIX),
    (flow.cards_are_conserved, flow, "after", losing_what_lies_beneath),
    (opening.sound_from_the_deal, steps, "share", lambda order, seat: order[13 * seat :][:14]),
    (flow.rounds_end, flow, "after", keeping_the_turn),
    (flow.dog_passes_lead, flow, "after", keeping_the_turn),
    (flow.dragon_is_given, trick, "DRAGON", DOG),
    (flow.someone_can_move, rounds.Round, "is_double_win", False),  # both opponents may then be out
    (flow.leader_has_cards, rounds.Round, "is_orderly", lambda state: True),
    (flow.hundred_points, rounds.Round, "cards_won", lambda state, team: state.tricks[team]),
    (score_range.score_range, score_range, "_ends", lambda rules: (-420, 400)),
    (score_range.score_range, score_range, "_ends", lambda rules: (-425, 405)),
    (passing.passing_splits_ranks, passing, "PARITY", {1: passing.ODD, 3: CardSet.known(SUITED)}),
    (most_plays.most_plays, most_plays, "_best_hands", lambda: [(1859, frozenset([DRAGON]))]),
    (edge_cases.dog_comes_back, trick, "after", lambda state, move: state),
    (edge_cases.out_in_one_play, trick, "is_play", lambda play, switches: True),
]


@pytest.mark.parametrize(
    ("theorem", "owner", "name", "wrong"), FAULTS, ids=[fault[0].name for fault in FAULTS]
)
def test_a_theorem_fails_on_a_planted_fault(monkeypatch, theorem, owner, name, wrong):
    monkeypatch.setattr(owner, name, wrong)
    with pytest.raises(ProofFault):
        theorem(Rules())


def test_an_edge_case_is_shown_in_its_smallest_position(cli):
    found = cli("ask", "tichu.dog-comes-back", "--json").json
    assert (found["answer"], found["witness"]["moves"]) == ("yes", ["0 dog: DOG"])
    assert found["sentence"].endswith("3 cards.")


def test_prove_times_each_theorem_of_a_group(cli):
    ran = cli("prove", "tichu.leader-has-cards", "Tichu.Passing-Can-Fail", "--jobs", 1)
    assert [line.split()[::3] for line in ran.out.splitlines()[:2]] == [
        ["proved", "tichu.leader-has-cards"],
        ["proved", "tichu.passing-can-fail"],
    ]
    assert (ran.code, "2 of 2 theorems" in ran.out) == (0, True)


def test_prove_exits_1_on_a_time_out(cli):
    ran = cli("prove", "tichu.switch", "--timeout", 0.01, "--json")
    assert (ran.code, ran.json["ok"], [each["ok"] for each in ran.json["theorems"]]) == (
        1,
        False,
        [False] * 8,
    )


def test_prove_exits_1_on_a_fault_or_the_other_answer(cli, monkeypatch):
    wrong = {
        "tichu.broken": NamedQuestion("tichu.broken", "?", prove, "yes"),
        "tichu.denied": replace(
            catalogue.theorems()["tichu.passing-can-fail"], name="tichu.denied", expects="no"
        ),
    }
    monkeypatch.setattr("cardproof.cli.prove.all_theorems", lambda: wrong)
    ran = cli("prove", "--jobs", 1)
    assert (ran.code, ran.out.count("NOT PROVED")) == (1, 2)


def test_prove_names_the_nearest_theorem(cli):
    ran = cli("prove", "tichu.kernels")
    assert (ran.code, "did you mean tichu.kernel?" in ran.err) == (2, True)


def test_every_game_has_theorems():
    assert {question.game for question in catalogue.theorems().values()} == {"tichu", "tower-siege", "teech"}
