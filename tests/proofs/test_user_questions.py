import subprocess
import sys

import pytest
from hypothesis import given, settings

from cardproof import BadInput
from cardproof.games.tower_siege.vocabulary import VOCABULARY as SIEGE_VOCABULARY
from cardproof.questions import Question, all_of, any_of, teech, tichu
from cardproof.questions import tower_siege as siege
from cardproof.questions.question import inquiry
from cardproof_proofs.answers import ProofFault
from cardproof_proofs.conditions import evaluate
from cardproof_proofs.teech import inquiry as teech_inquiry
from cardproof_proofs.tichu import inquiry as tichu_inquiry
from cardproof_proofs.tichu.model.round import Round
from cardproof_proofs.tower_siege import inquiry as siege_inquiry
from cardproof_spec import tower_siege
from cardproof_spec.teech import Rules as TeechRules
from cardproof_spec.tichu import Rules, read_state
from cardproof_spec.tower_siege.rules import Strengthen
from tests import drawing
from tests.tables import ROOT

EXAMPLES = ROOT / "examples/questions"
SMALL = tower_siege.Rules(players=2, hand_size=2, lines=2, line_length=2, ranks=4)
HEAD = "from cardproof.questions import *\nfrom cardproof.questions.tichu import *\n"


def on_a_small_siege(condition, then=None):
    return siege_inquiry.answer(inquiry(Question("?", condition, then=then), SMALL))


def test_the_smallest_example(cli):
    found = cli("ask", EXAMPLES / "forced_full_house.py", "--json").json
    state = read_state(found["witness"]["position"])
    assert (found["answer"], sorted(map(len, state.hands)), state.wish) == ("yes", [0, 0, 1, 5], 2)


def test_a_proof_that_there_is_none(cli):
    found = cli("ask", EXAMPLES / "only_singles.py", "--json").json
    assert (found["answer"], found["evidence"]) == ("no", "proof")


@pytest.mark.slow
def test_moves_that_lead_somewhere(cli):
    found = cli("ask", EXAMPLES / "open_a_line.py", "--json").json
    assert [move.split()[:3] for move in found["witness"]["moves"]] == [["0", "attack", "0"]] * 3


def test_a_script_needs_no_main_guard_and_switches_count(tmp_path):
    script = tmp_path / "script.py"
    script.write_text(
        HEAD + "me = hand(0)\n"
        "asked = Question('?', me.holds('5 5 5 5') & me.has_at_most(5) & me.holds_a('full-house'))\n"
        "print(asked.ask().answer, asked.ask(settings=['five_as_full_house']).answer)"
    )
    assert subprocess.run([sys.executable, script], capture_output=True, text=True).stdout == "no yes\n"


@settings(max_examples=25)
@given(drawing.positions(most_cards=8))
def test_each_word_means_the_same_in_the_model_and_on_the_spec(state):
    hand, table, wish = tichu.hand(state.turn), tichu.table, tichu.wish
    words = [
        *(hand.holds("PHX"), hand.holds("2j 2"), hand.has_at_least(5), hand.has_at_most(3)),
        *(hand.holds_a("pair"), hand.can_play(), hand.can_play("bomb"), hand.can_grant()),
        *(word(at_least=n) for word in (hand.holds_a, hand.can_play, table.is_a) for n in (2, 4, 5, 6)),
        *(hand.covers("5 5"), hand.covers("PHX=9.5"), table.is_empty, table.is_a("single", "stairs")),
        *(
            table.holds("PHX"),
            table.played_by(3),
            wish.stands,
            wish.is_for(2),
            tichu.may_pass,
            tichu.must_grant,
        ),
    ]
    sides = tichu_inquiry.InModel(Round.known(state), state.rules), tichu_inquiry.OnSpec(state)
    assert [word for word in words if evaluate(word, sides[0]) != evaluate(word, sides[1])] == []


def test_an_example_that_the_spec_denies_is_never_shown(monkeypatch):
    monkeypatch.setattr(
        tichu_inquiry.InModel, "holds", lambda self, seat, cards: self.state.hands[seat].size.at_most(1)
    )
    with pytest.raises(ProofFault):
        tichu_inquiry.answer(inquiry(Question("?", tichu.hand(0).holds("5 5")), Rules()))


@pytest.mark.parametrize(
    ("condition", "then", "expected"),
    [
        (siege.line(0).head_is("2c") & siege.line(0).head_is("3"), None, ("no", "proof")),
        (
            siege.line(0).head_is("2") & siege.hand(1).holds("2") & ~siege.hand(1).can_attack(),
            None,
            ("no", "proof"),
        ),
        (siege.locked & siege.hand(0).holds("5"), None, ("yes", "witness")),
        (siege.locked, any_of(siege.line(n).is_empty for n in range(2)), ("no", "proof")),
        (siege.line(0).holds("2 2"), siege.line(0).is_empty, ("yes", "witness")),
        (siege.line(0).holds("2 2"), siege.line(0).holds("2 2 3"), ("yes", "witness")),
        (siege.line(0).holds("2 2") & siege.line(1).holds("2 2"), siege.hand(0).holds("2"), ("no", "proof")),
        (
            all_of(siege.line(n).head_is("2") & siege.line(n).holds("2 2") for n in range(2)),
            any_of(siege.line(n).is_empty for n in range(2)),
            ("no", "proof"),
        ),
        (
            siege.line(0).head_is("2c")
            & siege.line(0).holds("2d")
            & siege.line(1).holds("2h 2s")
            & siege.hand(0).holds("3"),
            siege.hand(0).holds("2") | siege.line(1).is_empty,
            ("no", "proof"),
        ),
        (
            siege.hand(0).holds("2"),
            all_of(siege.line(0).holds(4 * f"{rank} ") for rank in "2345"),
            ("unknown", "bounded"),
        ),
    ],
)
def test_tower_siege_answers(monkeypatch, condition, then, expected):
    monkeypatch.setattr(siege_inquiry, "RANDOM_GAMES", 5)
    answer = on_a_small_siege(condition, then)
    assert (answer.answer, answer.evidence) == expected


def test_the_solver_finds_what_random_play_does_not(monkeypatch):
    monkeypatch.setattr(siege_inquiry, "RANDOM_GAMES", 0)
    monkeypatch.setattr(siege_inquiry, "MOST_ATTACKS", 0)
    rules = tower_siege.Rules(hand_size=3, lines=3, ranks=9)
    asked = inquiry(Question("?", siege.line(0).holds("5 5 5"), then=siege.line(0).is_empty), rules)
    witness = SIEGE_VOCABULARY.answer(asked).witness
    state = tower_siege.read_state(witness["position"])
    assert [card.rank for card in state.lines[0]] == [5, 5, 5]
    for move in witness["moves"]:
        state = tower_siege.apply(state, tower_siege.read_move(move, state))
    assert state.lines[0] == ()


def test_a_card_laid_before_the_first_move_is_not_ruled_out():
    rules = tower_siege.Rules(
        hand_size=2, lines=1, line_length=2, ranks=4, strengthen=Strengthen.TURN_START_SHORTEST
    )
    assert siege_inquiry.answer(inquiry(Question("?", siege.line(0).holds("2 3 4")), rules)).answer != "no"


def test_teech_positions():
    def answer(condition):
        return teech_inquiry.answer(inquiry(Question("?", condition, smallest=True), TeechRules()))

    assert answer(teech.table.is_a("sequence") & teech.hand(0).can_play()).sentence == "It takes 7 cards."
    assert (
        answer(teech.table.holds("X") & teech.table.is_a("sequence") & teech.hand(0).can_play()).answer
        == "no"
    )


def test_an_unknown_name_gets_the_nearest_and_a_pointer(cli):
    for typed in ("dead deal", "unwinnable", "tower-siege.daed-deal"):
        ran = cli("ask", typed, "--json")
        assert (ran.code, "nearest are tower-siege.dead-deal" in ran.json["error"]) == (2, True), ran.out
        assert "FILE.py" in ran.json["error"]
    assert "no name is similar" in cli("ask", "zzzz", "--json").json["error"]


def test_a_line_that_the_rules_lack_is_named():
    with pytest.raises(BadInput, match="the last is line 1"):
        on_a_small_siege(siege.line(2).is_empty)


@pytest.mark.parametrize(
    ("source", "message"),
    [
        (
            "question = Question('?', hand(0).holds('5') and hand(1).holds('5'))",
            "line 3: a condition is not yet",
        ),
        ("question = Question('?', hand(4).holds('5'))", "line 3: a seat is a whole number from 0 to 3"),
        ("question = Question('?', hand(0).holds('5x'))", "line 3: '5x' is not a card"),
        ("question = Question('?', hand(0).holds('5 5 5 5 5'))", "more than four cards of rank 5"),
        ("question = Question('?', hand(0).holds_a('stair'))", "did you mean stairs?"),
        ("question = Question('?', hand(0).can_play)", "call it, with ()"),
        ("question = Question(hand(0).can_play(), '?')", "starts with its text"),
        ("question = Question('?', hand(0).hold('5'))", "line 3: AttributeError"),
        ("from cardproof.questions.tower_siege import locked\nhand(0).can_play() & locked", "on one game"),
        ("question = Question('?', anyone.bombs)", "line 3: an event is one move: say when"),
        ("question = Question('?', ever(team(0).wins_double))", "cannot use a predicate on the whole round"),
        ("question = Question('?', ever(anyone.goes_out('frist')))", "did you mean first?"),
        ("question = Question('?', ever(anyone.bombs, times=0))", "times is a whole number from 1"),
        ("question = Question('?', in_order(~anyone.calls(), anyone.calls()))", "combine those outside it"),
        ("question = Question('?', in_order())", "name from 1 to 56 events"),
        ("question = Question('?', team(0).scores_at_least(5000))", "from -2000 to 2000"),
        ("question = Question('?', first_eight(0).holds('DRG'))", "first_eight is for a Chance"),
        ("question = Chance('?', table.is_empty)", "at the deal there is no table"),
        ("question = Chance('?', ever(anyone.bombs), given=first_eight(0).holds('A'))", "do not mix"),
        ("question = Chance('?', hand(0).holds('A'), given=hand(0).has_at_most(3))", "no deal meets"),
        ("question = (", "line 3: '(' was never closed"),
        ("raise SystemExit(0)", "line 3: SystemExit"),
        ("print('hello')", "it has none"),
        ("a = b = Question('?', hand(0).can_play())", "several (a, b)"),
    ],
)
def test_a_mistake_in_a_file_is_named_with_its_line(cli, tmp_path, source, message):
    path = tmp_path / "mine.py"
    path.write_text(HEAD + source)
    ran = cli("ask", path, "--json")
    assert (ran.code, message in ran.json["error"]) == (2, True), ran.out


@pytest.mark.parametrize("encoding", ["utf-8-sig", "latin-1", "cp850"])
def test_a_file_is_read_as_python_reads_it(tmp_path, encoding):
    from cardproof.questions.files import read_question

    path = tmp_path / "mine.py"
    head = f"# coding: {encoding.removesuffix('-sig')}\n{HEAD}"
    path.write_text(
        head + "mine = Question('Drachenkönig?', hand(0).holds('Dragon, 10'))", encoding, newline="\r\n"
    )
    assert read_question(path) == Question("Drachenkönig?", tichu.hand(0).holds("DRG T"))
