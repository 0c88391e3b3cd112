"""The model treats a roll as a free choice among its outcomes."""

from dataclasses import replace
from time import monotonic

import pytest

from cardproof.games import find_entry
from cardproof.tools.prove import workers
from tests.loaders.file.dice import dice as dice

CLAIMS = "progress", "crash", "conservation", "ending"


def inquiry_about(file):
    entry = find_entry(str(file))
    return replace(entry.inquiry(entry.game.rules()), fuzz=None)


def results(file):
    """Of the prover alone."""
    return {each.name: each.result for each in workers.proofs(inquiry_about(file), monotonic() + 120)}


def test_a_sound_game_is_proved(dice):
    law = "LAWS = {'in range': lambda state: state.pips <= 12}"
    assert results(dice(more=law)) == dict.fromkeys([*CLAIMS, "in range"], "proved")


def test_an_outcome_of_weight_zero_cannot_happen(dice):
    assert results(dice(outcomes="{1: 1, 2: 0}", rolling="assert outcome == 1"))["crash"] == "proved"


@pytest.mark.slow
@pytest.mark.parametrize(
    ("parts", "claim"),
    [
        ({"rolling": "assert outcome != 77"}, "crash"),
        ({"rolling": "if outcome == 77: state = replace(state, pile=state.hand)"}, "conservation"),
        ({"moves": "[] if state.pips == 77 else state.hand"}, "progress"),
        ({"rolling": "if outcome == 77: return state"}, "ending"),
        ({"ranks": "23", "outcomes": "{1: 1, 77: 1 - 2 * (state.pips == 77)}"}, "crash"),
        ({"ranks": "234", "applying": "assert state.pips != 297"}, "crash"),
    ],
)
def test_what_a_rare_roll_breaks_is_never_proved(dice, parts, claim, monkeypatch):
    file = dice(**{"outcomes": "{n: 1 if n else 10**6 for n in range(100)}"} | parts)
    assert results(file)[claim] == "unknown"
    monkeypatch.setattr(workers, "_SAMPLED_POSITIONS", 0)  # so that only the model can find the witness
    if claim != "ending":
        assert next(workers.searches(inquiry_about(file), monotonic() + 120, [claim])).result == "refuted"


@pytest.mark.slow
@pytest.mark.parametrize(
    ("outcomes", "largest"),
    [
        ("range(1, 3 + len(state.pile))", 5),
        ("{1, 2 + state.pips}", 6),
        ("(n for n in range(5) if n != state.pips)", 7),
        ("{1: 1, 9: len(state.pile)}", 10),
        ("Counter([1, 1, 4])", 8),
        ("[card.rank for card in state.hand]", 6),
        ("[1] if state.pile else {5: 1, 6: 0}", 6),
    ],
)
def test_the_model_has_exactly_the_outcomes_of_each_state(dice, outcomes, largest):
    laws = f"LAWS = {{'true': lambda s: s.pips <= {largest}, 'false': lambda s: s.pips < {largest}}}"
    found = results(dice(ranks="23", outcomes=outcomes, more=laws))
    assert (found["true"], found["false"]) == ("proved", "unknown")


@pytest.mark.slow
@pytest.mark.parametrize(
    ("outcomes", "result"),
    [("(1, 2, 2)", "proved"), ("[1, 1, 2]", "refuted"), ("[1, 2, 2, 3]", "refuted"), ("None", "refuted")],
)
def test_a_rewrite_must_keep_the_odds(cli, dice, outcomes, result):
    old = dice("old.py", outcomes="[1, 2, 2]")
    [theorem] = cli("prove", dice(outcomes=outcomes), "--same-as", old, "--json").json["theorems"]
    assert theorem["result"] == result
