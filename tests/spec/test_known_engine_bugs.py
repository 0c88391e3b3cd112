"""Positions that public Tichu engines get wrong, each with the right answer."""

import pytest


@pytest.mark.parametrize(
    ("cards", "rule"),
    [
        ("MAH PHX", "special.alone"),
        ("DRG PHX", "special.alone"),
        ("DOG PHX", "special.alone"),
        ("Jj Qs Kp At DRG", "special.alone"),
        ("2j 3s 4p 9t PHX", "play.no-combination"),
        ("2j 3s 4p 5t 7j", "play.no-combination"),
        ("2j 3s 3p 5t 6j", "play.no-combination"),
        ("2j 2p 2s 2t PHX", "play.no-combination"),
    ],
)
def test_is_no_combination(side, cards, rule):
    assert side.holding(cards).refusal(cards) == rule


def test_the_phoenix_only_pairs_the_card_beside_it(side):
    table = side.holding("3j PHX")
    assert table.refusal("3j PHX=14") == "phoenix.wild"
    assert [move for move in table.moves() if move.startswith("pair")] == ["pair: 3j PHX=3"]


def test_one_card_is_not_a_pair(side):
    assert side.holding("5j 9j").refusal("5j 5j") == "play.not-held"


@pytest.mark.parametrize(
    ("hand", "long_plays"),
    [
        ("4t 5t 6t 7j 7t 8t", ["straight-bomb: 4t 5t 6t 7t 8t", "straight: 4t 5t 6t 7j 8t"]),
        ("Js Qj Kt Ap PHX", ["straight: Js Qj Kt Ap PHX=10"]),
        ("9j 3j 4j 5j 6j 7j", ["straight-bomb: 3j 4j 5j 6j 7j"]),
    ],
)
def test_straights_that_get_missed(side, hand, long_plays):
    assert [move for move in side.holding(hand).moves() if move.startswith("straight")] == long_plays


def test_a_hand_that_overflows_fixed_arrays(side):
    assert len(side.holding("PHX 2j 2s 3j 3p 4s 4p 5j 5t 6s 6t 7p 7t 8j").moves()) == 1318


@pytest.mark.parametrize(
    ("hand", "table", "plays"),
    [
        ("Qj Qp Kj Kp Kt", "3j 3p 8j 8p 8t", ["full-house: Qj Qp Kj Kp Kt"]),
        ("7j 7p 8p 8t", "6j 6p 7s 7t", ["stairs: 7j 7p 8p 8t"]),
        ("5j 5p 5s 5t", "9p 9s Tj Tp", ["four-bomb: 5j 5s 5p 5t"]),
        ("4p 5p 6p 7p 8p", "9j 9p 9s 9t", ["straight-bomb: 4p 5p 6p 7p 8p"]),
        ("PHX", "Aj", ["single: PHX=14.5"]),
        ("PHX", "DRG", []),
        ("3j PHX", "5j", ["single: PHX=5.5"]),
    ],
)
def test_covers(side, hand, table, plays):
    assert side.holding(hand, table).moves() == sorted([*plays, "pass"])


@pytest.mark.parametrize(("hand", "table"), [("DOG 8j", None), ("3j 8j", None), ("8j", "MAH")])
def test_the_wish_forces_the_eight(side, hand, table):
    assert side.holding(hand, table, wish="8").moves() == ["single: 8j"]


def test_a_bomb_out_of_turn_grants_the_wish(side):
    table = side("hand 0: 2j; hand 1: 3j; hand 2: 8j 8s 8p 8t 9j; hand 3: 4j; table: Kj; wish: 8")
    assert table.play("2 play 8 8 8 8").wish is None


def test_a_granted_wish_binds_nobody(side):
    table = side("hand 0: 8s 2j; hand 1: 3j; hand 2: 8j 4j; hand 3: 5j 6j; turn: 2; wish: 8")
    table.play("8j", "pass", "pass", "pass", "take", "4j", "5j")
    assert table.moves() == ["pass", "single: 8s"]


def test_the_wish_is_an_optional_part_of_the_play(side):
    position = "hand 0: MAH 2j; hand 1: 8j 9j; hand 2: 3j; hand 3: 4j"
    without, wished = side(position), side(position)
    assert (without.play("MAH").wish, without.state.turn) == (None, 1)
    assert (wished.play("MAH wish 8").wish, wished.moves(1)) == (8, ["single: 8j"])


def test_the_dog_skips_a_partner_who_is_out(side):
    assert side("hand 0: DOG 2j; hand 1: 3j; hand 3: 4j").play("DOG").turn == 3


def test_the_dog_as_a_last_card_still_goes_to_the_partner_who_leads_anything(side):
    table = side("hand 0: DOG; hand 1: 3j; hand 2: 5j 5s; hand 3: 4j")
    assert table.play("DOG").turn == 2
    assert table.moves(2) == ["pair: 5j 5s", "single: 5j", "single: 5s"]


def test_everyone_has_a_turn_after_a_player_goes_out(side):
    table = side("hand 0: 9j; hand 1: 3j; hand 2: 4j; hand 3: Kj")
    assert table.play("9j", "pass", "pass").turn == 3
    assert table.moves(3) == ["pass", "single: Kj"]


def test_no_bomb_on_an_empty_table(side):
    table = side("hand 0: 9j; hand 1: 3j 3s 3p 3t; hand 2: 4j; hand 3: Kj")
    assert (table.moves(1), table.refusal("1 play 3 3 3 3")) == ([], "bomb.any-time")


def test_play_goes_on_from_the_bomber(side):
    table = side("hand 0: 9j 2j; hand 1: 4j; hand 2: 3j 3s 3p 3t 5j; hand 3: Kj")
    assert table.play("9j", "2 play 3 3 3 3").turn == 3


def test_the_dragon_may_go_to_an_opponent_who_is_out(side):
    table = side("hand 0: DRG 2j; hand 2: 4j; hand 3: Kj")
    table.play("DRG", "pass", "pass")
    assert table.moves() == ["give 1", "give 3"]


def test_the_next_with_cards_leads_after_a_last_dragon(side):
    table = side("hand 0: DRG; hand 1: 3j; hand 2: 4j; hand 3: Kj")
    assert table.play("DRG", "pass", "pass", "pass", "give 3").turn == 1


def test_the_round_ends_as_the_third_goes_out_in_mid_trick(side):
    state = side("hand 0: Kj; hand 3: 5j Aj; table: Tj; out: 1 2").play("Kj")
    assert (state.phase, state.scores) == ("scored", (25, 0))


def test_the_third_out_still_gives_the_dragon_away(side):
    table = side("hand 0: DRG; hand 3: 2j 2s 2p 2t; table: Tj; out: 2 1")
    table.play("DRG")
    assert (table.moves(), table.moves(3)) == (["give 1", "give 3"], [])
    assert table.play("give 1").scores == (0, 35)


@pytest.mark.parametrize(
    ("last_card", "call", "scores"),
    [
        ("9j", "", (200, 0)),
        ("DOG", "", (200, 0)),
        ("DRG", "", (200, 0)),
        ("9j", "call 1: tichu", (200, -100)),
        ("9j", "call 2: tichu", (300, 0)),
    ],
)
def test_a_double_win(side, last_card, call, scores):
    state = side(f"hand 0: {last_card}; hand 1: Kj; hand 3: 5j; tricks 1: Tj; {call}").play(last_card)
    assert (state.phase, state.scores) == ("scored", scores)


def test_a_double_win_led_by_seat_0s_tichu(side):
    table = side("hand 0: 9j; hand 1: 2j; hand 2: Aj; hand 3: 3j; call 0: tichu")
    assert table.play("9j", "pass", "Aj").scores == (300, 0)
