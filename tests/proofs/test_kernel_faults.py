"""One wrong character in a kernel's source, and its proof fails with cards that show it."""

import pytest
import z3

from cardproof_engine.teech import cards as teech_cards
from cardproof_engine.teech import combinations as teech_plays
from cardproof_engine.tichu import cards, combinations, wish
from cardproof_proofs import solving
from cardproof_proofs.kernels import symbolic
from cardproof_proofs.kernels.claims import settle
from cardproof_proofs.teech import kernel_claims as teech
from cardproof_proofs.teech.theorems.kernels import agree_with_model
from cardproof_proofs.tichu.kernel_claims import wish_claims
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

    monkeypatch.setattr(solving, "example", example_from_a_clean_slate)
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
