from contextlib import suppress
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from cardproof import BadInput
from cardproof.games import GAMES
from cardproof_spec import tichu
from cardproof_spec.cards import RANKS, names
from cardproof_spec.tichu import Rules
from cardproof_spec.tichu.combinations import Kind, bombs
from cardproof_spec.tichu.notation import read_cards
from cardproof_spec.tichu.suits import give_suits
from tests.drawing import positions
from tests.tables import SpecTable


@pytest.mark.parametrize(
    "typed",
    [
        "Tj Js Qp Kt MAH PHX DRG DOG",
        " 10J,js , QP;kT  mah jong, Phoenix DRAGON dog ",
        "10♣ J♠️ ♦Q K★ Mah-Jongg\u00a0phx\tdrg Dog",
        '["Tj", "Js", "Qp", "Kt", "MAH", "PHX", "DRG", "DOG"]',
    ],
)
def test_cards_as_people_type_them(typed):
    assert names(read_cards(typed)) == "Tj Js Qp Kt MAH PHX DRG DOG"


@given(st.permutations(RANKS * 4), st.integers(1, 14), st.integers(0, 10))
def test_bare_ranks_make_no_straight_bomb(ranks, in_hand, on_table):
    wanted = [ranks[:in_hand], ranks[in_hand : in_hand + on_table]]
    groups = give_suits(wanted, Rules())
    assert [[card.rank for card in group] for group in groups] == [sorted(group) for group in wanted]
    assert not set(groups[0]) & set(groups[1])
    assert all(bomb.kind is Kind.FOUR_BOMB for group in groups for bomb in bombs(frozenset(group)))


@pytest.mark.parametrize(
    ("hand", "table"),
    [("2 2 2 3 3 3 4 4 4 5 5 5 6 6", None), ("2 2 3 3 4 4 5 5 6 6 7 7 8 8", "2 2 3 3 4 4 5 5 6 6 7 7 8 8")],
)
def test_crowded_bare_ranks_make_no_straight_bomb(hand, table):
    assert not bombs(SpecTable.holding(hand, table).state.hands[0])


@pytest.mark.parametrize(
    ("typed", "written"),
    [
        ("4 5 6 7 8", "0 play 4t 5t 6t 7j 8t"),
        ("Straight Bomb: 4 5 6 7 8", "0 straight-bomb: 4t 5t 6t 7t 8t"),
        ("seat 1 PASS", "1 pass"),
        ("2 pair: 7j phoenix = 7", "2 pair: 7j PHX=7"),
        ("mah jong, wish: ace", "0 play MAH wish A"),
        ("give to 3", "0 give 3"),
        ("1 Grand Tichu", "1 grand"),
        ("exchange 7 4 7", "0 exchange 7j 4t 7t"),
    ],
)
def test_moves_as_people_type_them(typed, written):
    assert tichu.write_move(tichu.read_move(typed, SpecTable.holding("4t 5t 6t 7j 7t 8t").state)) == written


HANDS = "hand 0: 2j\nhand 1: 3j\nhand 2: 4j\nhand 3: 5j\n"


@pytest.mark.parametrize(
    ("position", "complaint"),
    [
        ("", "empty"),
        (HANDS + "hnad 1: 9j", "line 5: there is no field 'hnad 1'; did you mean hand 1"),
        (HANDS + "hand 1: 9j", "line 5: hand 1 is given twice"),
        (HANDS + "tricks 0: 2j", "2j appears twice"),
        (HANDS + "tricks 0: 9x", "line 5: '9x' is not a card"),
        (HANDS + "turn: 4", "line 5: a seat is a whole number from 0 to 3"),
        (HANDS + "table: 7j 9j", "table: the table must be a combination"),
        (HANDS + "out: 1", "'out' must list"),
        (HANDS + "phase: exchange", "seat 0 needs 14 cards"),
        (HANDS + "phase: over", "needs three players out"),
        (HANDS + "rules: choas", "did you mean chaos"),
        ("hand 0: 2j; hand 2: 3j; out: 1 3", "cards in a hand of each team"),
        ("hand 1: 3j; hand 2: 4j; hand 3: 5j", "the seat on turn has no cards"),
    ],
)
def test_bad_positions(position, complaint):
    with pytest.raises(BadInput, match=complaint):
        tichu.read_state(position)


@given(positions(most_cards=6), st.randoms(use_true_random=True))
def test_any_position_that_reads_can_be_played_by_the_engine(state, rng: Random):
    lines = tichu.write_state(state).splitlines()
    extras = ["phase: last-gift", "phase: scored", "turn: 1", "played by: 2", "out: 0", "table: DRG"]
    for _ in range(20):
        text = "\n".join(
            [line for line in lines if rng.random() < 0.85] + rng.sample(extras, rng.randrange(2))
        )
        with suppress(BadInput):
            changed = tichu.read_state(text)
            engine = GAMES["tichu"].engine()(changed)
            for move in engine.play_out(0):
                changed = tichu.apply(changed, move)
            assert engine.state() == changed
