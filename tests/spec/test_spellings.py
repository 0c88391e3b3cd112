"""Cards as people write them."""

import pytest

from cardproof.questions import tichu as tichu_predicates
from cardproof.questions import tower_siege as siege_words
from cardproof_spec import tichu
from cardproof_spec.cards import RANK_NAMES, names
from cardproof_spec.errors import Ambiguous, BadInput
from cardproof_spec.teech.notation import read_cards as read_teech
from cardproof_spec.tichu.notation import read_loose_cards, read_typed, read_wish
from cardproof_spec.tower_siege.notation import read_cards as read_siege


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("Ph G10 RB", "PHX Tj Jt"),
        ("Ma Hu Dr SD BB BA", "MAH DOG DRG Qs Jp Ap"),
        ("Drache Hund Phönix", "DRG DOG PHX"),
        ("Hound, Sparrow", "DOG MAH"),
        ("1 2 3 4 5", "MAH 2 3 4 5"),
        ("12345", "MAH 2 3 4 5"),
        ("10JQKA", "T J Q K A"),
        ("223344", "2 2 3 3 4 4"),
        ("55-66-77", "5 5 6 6 7 7"),
        ("99-TT-JJ", "9 9 T T J J"),
        ("9j-Tj-Jj", "9j Tj Jj"),
        ("JJJJ", "J J J J"),
        ("55 7j", "5 5 7j"),
        ("5s6s", "5s 6s"),
        ("5 Jade_7 star8", "5 7j 8t"),
        ("7 of stars 9 queen of swords", "7t 9 Qs"),
        ("green 7 red 8", "7j 8t"),
        ("7 green 8 red", "7j 8t"),
        ("5, green 7", "5 7j"),
        ("Ah Kd Qc Js", "At Kp Qj Js"),
        ("JJ TT QJ 10J 5 5", "Jj Tt Qj Tj 5 5"),
    ],
)
def test_tichu(typed, meant):
    assert " ".join(RANK_NAMES.get(card) or card.name for card in read_loose_cards(typed)) == meant


@pytest.mark.parametrize(
    ("typed", "readings"),
    [
        ("D", ("DOG", "DRG", "Q")),
        ("12", ("MAH 2", "Q")),
        ("5-9", ("5 6 7 8 9", "5 9")),
        ("5 green 7", ("5 7j", "5j 7")),
        ("green 5 6 7", ("5j 6 7", "5j 6j 7j")),
        ("99 TT JJ", ("9 9 T T J J", "9 9 Tt Jj")),
        ("TT-JJ", ("T T J J", "Tt Jj")),
        ("TTJJ", ("T T J J", "Tt Jj")),
        ("5j6j", ("5 J 6 J", "5j 6j")),
    ],
)
def test_two_meanings_are_both_shown(typed, readings):
    with pytest.raises(Ambiguous) as raised:
        read_loose_cards(typed)
    assert raised.value.readings == readings


@pytest.mark.parametrize(
    "typed", ["green", "7 of", "of stars", "red Dragon", "red blue 7", "-5", "5--6", "PHX7", "0"]
)
def test_what_names_no_card_is_refused(typed):
    with pytest.raises(BadInput, match=r"not a card|needs a rank"):
        read_loose_cards(typed)


def test_the_other_games():
    assert names(read_siege("7 of hearts, spades_ace H10 5c6d 2c-3c")) == "7h As Th 5c 6d 2c 3c"
    assert names(read_teech("55-66-XX 7 of hearts 8 SA")) == "5 5 6 6 X X 7 8 A"
    for read, typed in ((read_siege, "55"), (read_siege, "green 7"), (read_teech, "33-44")):
        with pytest.raises(BadInput, match="is not a card"):
            read(typed)


def test_positions_moves_wishes_and_questions_read_them_too():
    state = tichu.read_state("hand 0: 1 G2 G3 G4, green 5, Ph; hand 1: RB; hand 2: Hund")
    assert tichu.write_move(tichu.read_move("1 2 3 4 5 wish D", state)) == "0 play MAH 2j 3j 4j 5j wish Q"
    assert (read_typed("77-8-Ph=8").phoenix, read_wish("Bube")) == (8, 11)
    assert tichu_predicates.hand(0).holds("55-Drache") == tichu_predicates.hand(0).holds("5 5 DRG")
    assert siege_words.hand(0).holds("55, 7 of clubs") == siege_words.hand(0).holds("5 5 7c")
