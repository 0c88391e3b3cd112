"""The Z3 model against the spec, the answers, and faults that must not pass for answers."""

from itertools import product
from random import Random

import pytest
import z3

from cardproof.games.teech.generators import named_groups, rival_plays
from cardproof_proofs.answers import ProofFault
from cardproof_proofs.teech import model
from cardproof_proofs.teech.theorems import hands, plays
from cardproof_spec.teech import VARIANTS
from cardproof_spec.teech.cards import DECK, LADDER
from cardproof_spec.teech.combinations import Kind, covers, readings
from cardproof_spec.teech.reading import combination_of

STANDARD, DRAFT = VARIANTS["standard"], VARIANTS["first-draft"]


def form_of(play):
    return model.Form(play.kind, len(play.cards), play.rank)


@pytest.mark.parametrize("rules", [STANDARD, DRAFT])
def test_the_model_has_the_specs_readings_and_no_others(rules):
    play, solver, rng = model.Play("play", rules), z3.Solver(), Random(1)
    solver.add(play.is_legal)
    for cards in {named_groups(rng)[0].hands[0] for _ in range(200)}:
        known = [play.has(form_of(reading)) for reading in readings(cards, rules)]
        assert all(solver.check(play.cards.equals(cards), reading) == z3.sat for reading in known)
        assert solver.check(play.cards.equals(cards), z3.Not(z3.Or(*known))) == z3.unsat


def test_the_model_reads_every_group_at_both_ends_of_the_ladder_as_the_spec_does():
    """Five ranks in a row at the top, and the foot with wild cards. Known counts need no solver."""
    forms = {rules: list(model.forms(rules)) for rules in (STANDARD, DRAFT)}
    for places in (LADDER[-5:], LADDER[:3] + LADDER[-2:]):
        for counts in product(*(range(DECK.count(card) + 1) for card in places)):
            cards = tuple(card for card, count in zip(places, counts, strict=True) for _ in range(count))
            group = model.Group({card.rank: cards.count(card) for card in LADDER})
            rules = STANDARD if sum(counts[:2]) == 5 else DRAFT
            found = {form for form in forms[rules] if group.makes(form)}
            assert found == set(map(form_of, readings(cards, rules))), cards


def test_the_model_covers_as_the_spec_does():
    play, table, rng, seen = model.Play("play", STANDARD), model.Play("table", STANDARD), Random(1), set()
    for state, offers in (rival_plays(rng) for _ in range(60)):
        offer, solver = combination_of(offers[0], state.rules), z3.Solver()
        solver.add(play.has(form_of(offer)), table.has(form_of(state.table)), play.covers(table))
        assert (solver.check() == z3.sat) == covers(offer, state.table, state.rules)
        seen.add(covers(offer, state.table, state.rules))
    assert seen == {False, True}


def test_covering_is_an_order(cli):
    answer = cli("ask", "teech.covering-order", "--json").json
    assert (answer["answer"], answer["evidence"]) == ("yes", "proof")


def test_what_the_first_draft_adds_needs_both_jokers():
    answer = plays.two_readings(STANDARD)
    assert (answer.answer, answer.witness["groups"]) == ("yes", ["A 2 X"])
    assert "A A 2 2 X X" in answer.witness["first_draft_adds"]
    assert all(group.endswith("X X") for group in answer.witness["first_draft_adds"])


def test_plays_that_cannot_be_covered():
    safe = {
        (play["kind"], play["length"], play["rank"]) for play in hands.uncoverable(STANDARD).witness["plays"]
    }
    sets = {(1, 16), (2, 15), (3, 15), (4, 14), (5, 14), (6, 14)}
    assert safe == {("set", *form) for form in sets} | {("sequence", length, 16) for length in range(3, 13)}


def test_a_play_of_the_whole_hand_cannot_be_covered(monkeypatch):
    longest = [form for form in model.forms(DRAFT) if form.length == 15]
    monkeypatch.setattr(hands, "forms", lambda rules: longest)
    assert [play["rank"] for play in hands.uncoverable(DRAFT).witness["plays"]] == list(range(9, 16))


@pytest.mark.parametrize(("rules", "fewest"), [(STANDARD, 2), (DRAFT, 1)])
def test_the_fewest_plays(rules, fewest):
    assert hands.fewest_plays(rules).witness["fewest"] == fewest


def test_the_solver_agrees_that_the_unbeatable_hand_wins(cli):
    witness = hands.unbeatable_hand(STANDARD).witness
    solved = cli("solve", "teech", "--deal", witness["deal"], "--json").json
    assert witness["plays"][0] in [move["text"] for move in solved["best_moves"]]


def test_covering_equals_is_no_order(monkeypatch):
    monkeypatch.setattr(model.Play, "covers", lambda play, table: play.rank >= table.rank)
    with pytest.raises(ProofFault, match="covers itself"):
        plays.covering_order(STANDARD)


@pytest.mark.parametrize("question", [plays.two_readings, hands.fewest_plays, hands.unbeatable_hand])
def test_a_model_that_is_not_the_game_gives_no_answer(monkeypatch, question):
    sound, extra = model.forms, [model.Form(Kind.SEQUENCE, 1, 16), model.Form(Kind.TRIPLE_SEQUENCE, 15, 14)]
    monkeypatch.setattr(model, "forms", lambda rules: [*sound(rules), *extra])
    with pytest.raises(ProofFault, match="the spec"):
        question(STANDARD)
