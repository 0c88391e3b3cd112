"""One wrong character in a kernel's source, and its proof fails with cards that show it."""

import pytest
import z3

from cardproof_engine.teech import cards as teech_cards
from cardproof_engine.teech import combinations as teech_plays
from cardproof_engine.teech import game as teech_game
from cardproof_engine.tichu import cards, combinations, game, legality, opening, scoring, trick, wish
from cardproof_proofs.kernels import symbolic
from cardproof_proofs.kernels.claims import settle
from cardproof_proofs.teech import kernel_claims as teech
from cardproof_proofs.teech import step_claims as teech_steps
from cardproof_proofs.teech.game import EACH_SETTING, Game
from cardproof_proofs.teech.model import Play, byte
from cardproof_proofs.teech.theorems.kernels import agree_with_model
from cardproof_proofs.tichu import kernel_moves, kernel_state, step_claims
from cardproof_proofs.tichu.kernel_claims import wish_claims
from cardproof_proofs.tichu.scoring_claims import scoring_claims
from cardproof_proofs.tichu.theorems import kernels as tichu
from cardproof_spec.teech.combinations import Kind


def only(claim, *arguments):
    return lambda rules: settle([claim(*arguments)], "")


def wish_for_a_three(rules):
    return settle(list(wish_claims([3]))[1:], "")


def example_from_a_clean_slate(*facts):
    """In the shared context, what earlier tests left behind can make a query many times as slow."""
    context = z3.Context()
    solver = z3.Solver(ctx=context)
    solver.set(timeout=60_000)  # this is the test's own process, which nothing else would stop
    solver.add(z3.And(*facts).translate(context))
    verdict = solver.check()
    assert verdict != z3.unknown
    return solver.model().translate(z3.main_ctx()) if verdict == z3.sat else None


@pytest.fixture
def plant(monkeypatch):
    def plant_fault(kernel, right, wrong):
        source_of = symbolic.source_of
        assert sum(a != b for a, b in zip(right, wrong, strict=True)) == source_of(kernel).count(right) == 1
        monkeypatch.setattr(
            symbolic,
            "source_of",
            lambda k: source_of(k).replace(right, wrong) if k is kernel else source_of(k),
        )

    monkeypatch.setattr("cardproof_proofs.solver.example", example_from_a_clean_slate)
    return plant_fault


@pytest.mark.parametrize(
    ("theorem", "kernel", "right", "wrong"),
    [
        (tichu.points, cards.points, "25 *", "24 *"),
        (tichu.bombs, combinations.has_bomb, ") | s", ") & s"),
        (tichu.bombs, combinations.four_bombs, ">> 2", ">> 1"),
        (tichu.bombs, combinations.straight_bomb_feet, ">> 16", ">> 12"),
        (tichu.covers, combinations.covers, "longer > 0", "longer > 1"),
        (wish_for_a_three, wish.can_bomb_with, ">= 5", ">= 6"),
        (wish_for_a_three, wish.can_grant, "range(2, 15)", "range(2, 14)"),
        (agree_with_model, teech_cards.size_of, "+ 2 *", "+ 3 *"),
        (only(teech.containing_claim), teech_cards.contains, ") - part", ") + part"),
        (only(teech.reading_claim, Kind.SET), teech_plays.as_set, "plain - 1", "plain + 1"),
        (only(teech.reading_claim, Kind.SEQUENCE), teech_plays.as_run, "length < 3", "length < 2"),
        (only(teech.reading_claim, Kind.SEQUENCE), teech_plays.reading, "SEQUENCE + 1", "SEQUENCE + 2"),
        (only(teech.covering_claim), teech_plays.covers, "SHIFT > t", "SHIFT < t"),
    ],
    ids=lambda part: part.__name__ if hasattr(part, "py_func") else "",
)
@pytest.mark.slow
def test_a_fault_is_refuted(plant, theorem, kernel, right, wrong):
    plant(kernel, right, wrong)
    answer = theorem(None)
    assert (answer.answer, answer.evidence) == ("no", "witness")
    assert answer.witness["spec"] != answer.witness["kernel"]
    assert answer.witness.keys() & {"cards", "hand", "play"}


@pytest.mark.parametrize(
    ("kernel", "right", "wrong", "shown"),
    [
        (combinations.single, "rank = 15", "rank = 14", "single: DRG"),  # inside `card == DRAGON`
        (combinations.readings, "size <= 3", "size <= 2", "triple: "),  # inside `distinct == 1`
        (combinations.straight_readings, "high == 14", "high == 13", "straight: "),
        (combinations.phoenix_halves, "rank + 1\n", "rank + 3\n", "single: PHX="),
    ],
    ids=["single", "readings", "straight_readings", "phoenix_halves"],
)
def test_a_wrong_reading_is_refuted_by_the_cards_that_it_spoils(plant, kernel, right, wrong, shown):
    plant(kernel, right, wrong)
    answer = tichu.readings(None)
    assert (answer.answer, answer.witness["spec"][: len(shown)]) == ("no", shown)


def test_an_undefined_shift_is_named(plant):
    plant(combinations.straight_bomb_feet, ">> 16", ">> 66")
    assert "in straight_bomb_feet, `hand >> 66` shifts" in tichu.bombs(None).sentence


def judging_of(sort):
    return lambda: [step_claims.judging_claim(sort())]


def making_of(sort):
    return lambda: list(step_claims.making_claims(sort()))[-1:]


def teech_step(claim):
    rules = EACH_SETTING[0]
    return lambda: [claim(Game.unknown("game", rules), Play("play", rules, number=byte))]


@pytest.mark.parametrize(
    ("claims", "kernel", "right", "wrong"),
    [
        (judging_of(kernel_moves.plays), legality.judge_play, "play < BOMB", "play > BOMB"),
        (judging_of(kernel_moves.passes_and_takes), legality.judge_take, "seat ^ 3", "seat ^ 2"),
        (judging_of(kernel_moves.grand_decisions), opening.judge_grand, "calls[seat ^ 2]", "calls[seat ^ 1]"),
        (judging_of(kernel_moves.tichu_calls), opening.judge_tichu, "!= FULL", ">= FULL"),
        (judging_of(kernel_moves.exchanges), opening.judge_exchange, "!= 3", "!= 2"),
        (judging_of(kernel_moves.other_words), legality.judge_take, "seat ^ 1", "seat | 1"),
        (making_of(kernel_moves.plays), trick.play_cards, "trick |=", "trick &="),
        (making_of(kernel_moves.passes_and_takes), trick.move_turn, "range(3)", "range(1)"),
        (making_of(kernel_moves.grand_decisions), opening.decide_grand, "move == G", "move != G"),
        (making_of(kernel_moves.tichu_calls), game.make_move, "calls[seat] =", "calls[seat]-="),
        (making_of(kernel_moves.exchanges), opening.exchange, "] & MAH", "] | MAH"),
        (lambda: [step_claims.dealing_claim()], opening.deal_card, ">= 8", ">= 9"),
        (scoring_claims, scoring.score_round, "+= double_win_of", "-= double_win_of"),
        (teech_step(teech_steps.judging_claim), teech_game.judge, "HANDS + seat", "HANDS * seat"),
        (teech_step(teech_steps.making_claim), teech_game.make_move, "seat] < s", "seat] > s"),
    ],
    ids=lambda part: part.__name__ if hasattr(part, "py_func") else "",
)
@pytest.mark.slow
def test_a_fault_in_a_step_is_refuted_by_a_state_on_which_the_spec_differs(
    plant, claims, kernel, right, wrong
):
    plant(kernel, right, wrong)
    answer = settle(claims(), "")
    assert (answer.answer, answer.evidence) == ("no", "witness")
    assert answer.witness["spec"] != answer.witness["kernel"]
    assert answer.witness.keys() & {"position", "deal"}


def test_making_a_refused_move_is_refuted(plant):
    plant(game.try_move, "== LEGAL", ">= LEGAL")
    assert "in try_move, `make_move(" in settle([step_claims.trying_claim()], "").sentence


def test_scoring_needs_its_bound_on_the_totals(monkeypatch):
    monkeypatch.setattr(kernel_state, "TOTAL_LIMIT", 2**31)
    assert "a value that does not fit it" in tichu.scoring(None).sentence
