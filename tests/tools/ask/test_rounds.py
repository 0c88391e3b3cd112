"""Questions on a whole round."""

from functools import reduce

import pytest

from cardproof.games import ENTRIES
from cardproof.questions import Question, ever, in_order, in_the_last_trick, never, teech
from cardproof.questions.tichu import anyone, hand, seat, team
from cardproof.tools.ask import frequencies, rounds
from cardproof.tools.ask.examples import RoundExample
from cardproof_proofs import shortest_round
from cardproof_proofs.answers import Answer, ProofFault
from cardproof_proofs.round_induction import rule_out
from cardproof_proofs.round_model import RoundInquiry
from cardproof_spec import tichu
from cardproof_spec.tichu.state import Call
from tests.tables import ROOT


def parts(condition):
    entry = ENTRIES[condition.game]
    return entry.game.spec, entry.vocabulary().rounds, entry.game.rules()


def inquiry(condition):
    _, words, rules = parts(condition)
    return RoundInquiry(words.model(rules), condition)


def end_of(witness):
    start = tichu.start(tichu.notation.read_cards(witness["deal"]), tichu.Rules())
    return reduce(
        lambda state, text: tichu.apply(state, tichu.read_move(text, state)), witness["moves"], start
    )


def test_the_shortest_example_and_a_natural_one(cli, monkeypatch):
    monkeypatch.setattr(rounds, "ENOUGH_HITS", 2)
    found = cli("ask", ROOT / "examples/questions/bomb_on_a_bomb.py", "--timeout", 600, "--json").json
    witness = found["witness"]
    assert (found["answer"], len(witness["moves"]) - witness["first_lead"]) == ("yes", 3)
    end = end_of(witness)
    assert (end.table.is_bomb, "DRG" in map(str, end.beneath)) == (True, True)
    assert len(end_of(witness["natural"]).out) >= 2
    assert 0 < witness["frequency"]["low"] < 0.0002 < witness["frequency"]["high"]


@pytest.mark.parametrize(
    ("condition", "expected"),
    [
        (ever(anyone.plays("DRG"), times=2), "no"),
        (ever(teech.anyone.plays("X"), times=3), "no"),
        (ever(teech.anyone.plays("X"), times=2), "unknown"),
        (in_the_last_trick(teech.anyone.passes), "no"),
    ],
)
@pytest.mark.slow
def test_induction_rules_out_only_what_cannot_happen(condition, expected):
    assert rule_out(inquiry(condition)).answer == expected


def test_calls_and_hands_are_those_of_the_first_lead():
    condition = seat(1).calls("grand") & hand(2).holds("DOG MAH") & ever(seat(2).plays("DOG"))
    found = shortest_round.find_shortest(inquiry(condition))
    assert (len(found.witness["moves"]), found.state.calls) == (
        1,
        (Call.NONE, Call.GRAND, Call.NONE, Call.NONE),
    )
    example = RoundExample(*parts(condition)[:2], found.state, found.witness["moves"])
    assert example.witness_of(condition)["first_lead"] == 8


def test_what_never_happens_is_settled_only_at_the_end(monkeypatch):
    monkeypatch.setattr(shortest_round, "MOST_MOVES", 1)
    found = shortest_round.find_shortest(inquiry(never(teech.anyone.passes)))
    assert (found.answer, found.steps[-1].moves) == ("unknown", 1)


def test_the_engine_finds_a_double_win_with_no_points():
    condition = team(0).wins_double & never(team(0).collects_points)
    found = frequencies.frequency_of(*parts(condition), condition, None, lambda found: found.hits)
    end = end_of(found.example.witness_of(condition))
    assert (end.scores, {card.rank for card in end.tricks[0] | end.tricks[2]} & {5, 10, 13, 15, 16}) == (
        (200, 0),
        set(),
    )


def test_an_example_that_the_spec_denies_is_never_shown():
    condition = ever(anyone.bombs)
    found = frequencies.frequency_of(*parts(condition), ~condition, None, lambda found: found.hits)
    with pytest.raises(ProofFault, match="does not meet"):
        found.example.witness_of(condition)


def answered_by(monkeypatch, proof, condition):
    answers = {
        rule_out: proof,
        shortest_round.find_shortest: Answer("unknown", "bounded", "", (rounds.Bound("", "z3", 0, 7),)),
    }
    monkeypatch.setattr(rounds, "ask", lambda question, *rest: answers[question.function])
    monkeypatch.setattr(frequencies, "MOST_ROUNDS", 500)
    return Question("?", condition).ask()


def test_a_proof_against_a_real_round_is_a_fault(monkeypatch):
    with pytest.raises(ProofFault, match="rules out a round that the spec plays"):
        answered_by(monkeypatch, Answer("no", "proof", ""), in_order(anyone.passes, anyone.takes_trick))


def test_with_no_proof_the_answer_gives_its_bound(monkeypatch):
    answer = answered_by(monkeypatch, Answer("unknown", "bounded", ""), ever(anyone.bombs, times=13))
    assert (answer.answer, answer.evidence) == ("unknown", "bounded")
    assert "more than 7 moves" in answer.sentence
    assert "in none of" in answer.sentence
