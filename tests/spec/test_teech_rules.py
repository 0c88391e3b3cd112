"""Teech's rules by example, on the spec and on the engine."""

from itertools import combinations
from random import Random

import pytest

from cardproof.games.teech.generators import position
from cardproof_spec import teech as spec
from cardproof_spec.cards import names
from cardproof_spec.errors import Ambiguous, BadInput
from cardproof_spec.teech.cards import DECK
from cardproof_spec.teech.combinations import leads, readings
from cardproof_spec.teech.notation import read_cards

DRAFT = "rules: multiple_sequences"


@pytest.mark.parametrize(
    ("rules", "cards", "meant"),
    [
        ("", "8 8 2 X", {("set", 8)}),
        ("", "2 2 X", {("set", 15)}),
        ("", "X", {("set", 16)}),
        ("", "5 5 5 2 2 X", {("set", 5)}),
        ("", "5 5 5 2 2 2 X", set()),
        ("", "K A 2 X", {("sequence", 16)}),
        ("", "A 2 X", {("set", 14), ("sequence", 16)}),
        ("", "5 6", set()),
        ("", "5 7 2", set()),
        ("", "5 6 X", set()),
        ("", "5 5 6 6 7 7", set()),
        (DRAFT, "5 5 6 6 7 7", {("double-sequence", 7)}),
        (DRAFT, "5 6 7 2 2 X", {("double-sequence", 7)}),
        (DRAFT, "5 5 7 7 2 2", set()),
        (DRAFT, "5 5 5 6 7 2", set()),
        (DRAFT, "K K A 2 2 X", {("double-sequence", 15)}),
        (DRAFT, "A A 2 2 2 X", {("set", 14)}),
        (DRAFT, "5 5 5 6 6 7 2 2 X", {("triple-sequence", 7)}),
    ],
)
def test_what_cards_are(side, rules, cards, meant):
    table = side(f"{rules}; hand 0: {cards}; hand 1: 9", "teech")
    describe = table.game.rulings.describe_play
    plays = [describe(table.state, move) for move in table.legal(0)]
    assert {(play.kind, play.rank) for play in plays if names(play.cards) == cards} == meant


@pytest.mark.parametrize(
    ("lying", "move", "rule"),
    [
        ("", "pass", "lead.first"),
        ("", "1 play 9", "move.wrong-phase"),
        ("", f"deal {names(DECK)}", "move.wrong-phase"),
        ("", "8 8 8", "play.not-held"),
        ("", "8 K", "play.no-combination"),
        ("", "sequence: 8 8 2", "play.no-combination"),
        ("8", "8", "beat.same-shape"),
        ("7", "8 8", "beat.same-shape"),
        ("7 7 7", "K A 2", "beat.same-shape"),
        ("7 7 7", "8 8 X", None),
        ("2", "X", None),
        ("Q K A", "K A 2", None),
        ("Q K A", "set: A 2 X", "beat.same-shape"),
        ("5", "pass", None),
    ],
)
def test_rulings(side, lying, move, rule):
    assert side(f"hand 0: 8 8 K A 2 X; hand 1: 9; table: {lying}", "teech").refusal(move) == rule


def test_the_player_says_which_reading(side):
    with pytest.raises(Ambiguous, match="'sequence: A 2 X' or 'set: A 2 X'"):
        side("hand 0: A 2 X; hand 1: 9", "teech").play("A 2 X")


def test_one_pass_ends_the_trick(side):
    state = side("hand 0: 5 6; hand 1: 9 9", "teech").play("5", "9", "pass")
    assert (state.turn, state.table, names(state.played)) == (1, None, "5 9")


@pytest.mark.parametrize(("scores", "dealer"), [("0 0", 0), ("0 1", 0), ("0 2", 1), ("1 0", 0)])
def test_who_deals_next(side, scores, dealer):
    state = side(f"scores: {scores}; hand 0: 5; hand 1: 9; turn: 0", "teech").play("5", f"deal {names(DECK)}")
    assert (state.dealer, state.turn) == (dealer, 1 - dealer)
    assert names(state.hands[state.turn]) == "5 5 5 6 6 6 7 7 7 8 8 8 2 2 X"
    assert names(state.aside) == "K K K A A A"


@pytest.mark.parametrize(("target", "refusal"), [(3, "move.wrong-phase"), (5, None)])
def test_the_game_ends_at_its_target(side, target, refusal):
    table = side(f"rules: points_to_win={target}; scores: 2 2; hand 0: 5; hand 1: 9", "teech")
    assert bool(spec.outcome(table.play("5"))) == bool(refusal)
    assert table.refusal(f"deal {names(DECK)}") == refusal


def test_the_specs_shortcut_misses_no_subset():
    rng = Random(1)
    for state in (position(rng, most_cards=10) for _ in range(60)):
        hand = state.hands[0]
        subsets = {cards for size in range(len(hand) + 1) for cards in combinations(hand, size)}
        assert set(leads(hand, state.rules)) == {p for cards in subsets for p in readings(cards, state.rules)}


@pytest.mark.parametrize("typed", ["5,5, 10 a 2 JOKER", "55TA2X", "5h 5♠ ♦10 ace two 🃏", "[5 5 t As 2c x]"])
def test_cards_as_people_type_them(typed):
    assert names(read_cards(typed)) == "5 5 T A 2 X"


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("hand 0: 3; hand 1: 5", "line 1: '3' is not a card"),
        ("hand 0: 7 7; hand 1: 7; table: 7", "4 Sevens, but the deck has 3"),
        ("hand 0: 5", "seat 1 has no cards"),
        ("hand 0: 5; hand 1: 6; scores: 3 0", "the game is over"),
        ("hand 0: 5; hand 1: 6; table: 7 9", "7 9 is no combination"),
        ("hand 0: 555666777888999T; hand 1: A", "at most 15 cards"),
        ("hand 0: 5; hand 1: 6; rules: points_to_win=0", "from 1 to 99"),
    ],
)
def test_bad_positions(text, complaint):
    with pytest.raises(BadInput, match=complaint):
        spec.read_state(text)
