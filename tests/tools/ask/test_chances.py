from fractions import Fraction
from math import comb

import pytest

from cardproof.questions import Chance, any_of, ever, teech, tower_siege
from cardproof.questions.tichu import anyone, first_eight, hand, seat
from cardproof.tools.ask import chances, deal_counts, frequencies
from cardproof_proofs.answers import ProofFault
from cardproof_proofs.tichu.inquiry import InModel
from cardproof_spec.tower_siege.rules import TwoCardAttack
from tests.tables import ROOT

line = tower_siege.line


@pytest.mark.parametrize(
    ("condition", "given", "expected"),
    [
        (hand(0).holds_a("bomb"), None, Fraction(294_663_199_638, 5_804_731_963_800)),
        (first_eight(2).holds_a("bomb"), None, Fraction(4_229_667, 1_420_494_075)),
        # One of 4 suits, and 6 places for a run of 8 among its 13 ranks.
        (first_eight(0).holds_a("bomb", at_least=8), None, Fraction(4 * 6, comb(56, 8))),
        (hand(0).holds_a("single", "pair", at_least=3), None, 0),
        (hand(0).holds("DRG"), ~first_eight(0).holds("DRG"), Fraction(6, 48)),
        (hand(2).holds("PHX"), hand(0).holds("DRG"), Fraction(14, 55)),
        (hand(0).holds("DOG") & hand(1).holds("DOG"), None, 0),
        (teech.hand(0).holds("A A A"), None, Fraction(comb(27, 9), comb(30, 12))),
        (teech.hand(1).holds("X 2 2"), None, 1),
        (teech.hand(0).holds_a("sequence", at_least=12), teech.hand(1).holds("5 5 5"), 0),
        (line(0).holds("9 9 9"), None, Fraction(4, comb(52, 3))),
        (line(0).head_is("9"), line(0).holds("9 9 2"), Fraction(2, 3)),
        (tower_siege.hand(1).can_attack(2), None, 1 - Fraction(comb(48, 5), comb(51, 5))),
    ],
)
def test_exact_chances(condition, given, expected):
    odds = Chance("?", condition, given=given).ask(timeout=600)
    assert (odds.exact, odds.interval, "exact" in odds.sentence) == (
        expected,
        (odds.chance, odds.chance),
        True,
    )


@pytest.mark.parametrize("attack", TwoCardAttack)
def test_every_two_card_attack_can_be_counted(attack):
    small = ["ranks=4", "hand_size=2", "lines=2", "line_length=2", f"two_card_attack={attack}"]
    assert (
        0 < Chance("?", tower_siege.locked | tower_siege.hand(0).can_attack()).ask(settings=small).exact < 1
    )


@pytest.fixture
def sampling(monkeypatch):
    monkeypatch.setattr(deal_counts, "MOST_NODES", 1 << 8)
    monkeypatch.setattr(chances, "MOST_DEALS", 1 << 19)


def test_some_seat_is_dealt_a_bomb(sampling):
    odds = Chance("?", any_of(hand(n).holds_a("bomb") for n in range(4))).ask(timeout=600)
    assert (odds.exact, "sampled" in odds.sentence) == (None, True)
    assert 0.184 < odds.interval[0] < 0.186634 < odds.interval[1] < 0.189


def test_a_given_that_no_sample_meets_is_unknown(sampling, cli, tmp_path):
    path = tmp_path / "rare.py"
    path.write_text(
        "from cardproof.questions import *\nfrom cardproof.questions.tichu import *\n"
        "question = Chance('?', hand(1).holds('DRG'), given=hand(0).holds('A A A A K K K K Q Q Q Q'))"
    )
    ran = cli("ask", path, "--json")
    assert (ran.code, ran.json["chance"], ran.json["exact"], ran.json["interval"]) == (4, None, None, [0, 1])


def test_a_set_up_that_passes_over_cards_is_sampled_on_the_spec(monkeypatch):
    monkeypatch.setattr(chances, "MOST_DEALS_ON_THE_SPEC", 300)
    twins = Chance("?", any_of(line(0).holds([rank] * 2) for rank in "23456789TJQKA"))
    assert twins.ask(settings=["line_length=2"]).exact == Fraction(3, 51)
    odds = twins.ask(settings=["line_length=2", "duplicates=redraw"])
    assert (odds.exact, odds.chance, odds.interval[1] > 0) == (None, 0, True)


def test_a_chance_in_random_play(monkeypatch):
    monkeypatch.setattr(frequencies, "MOST_ROUNDS", 4000)
    odds = Chance("?", ever(anyone.wishes("A")), given=ever(seat(0).plays("MAH"))).ask()
    assert (odds.exact, odds.interval[0] < 1 / 14 < odds.interval[1]) == (None, True)


def test_a_word_that_the_model_gets_wrong_gives_no_chance(monkeypatch):
    holds = InModel.holds
    monkeypatch.setattr(InModel, "holds", lambda self, seat, cards: holds(self, seat ^ 1, cards))
    with pytest.raises(ProofFault, match="differ"):
        Chance("?", hand(0).holds("DRG")).ask()


def test_the_command(cli, tmp_path):
    path = ROOT / "examples/questions/grand_tichu.py"
    found = cli("ask", path, "--json", "--timeout", 600).json
    assert found["chance"] == float(Fraction(found["exact"])) == found["interval"][0]
    assert cli("ask", path, "--smt2", tmp_path / "none.smt2").code == 2
