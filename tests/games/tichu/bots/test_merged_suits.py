"""Merging suits loses nothing: by the spec, whatever a hand could go on to play, it still can."""

from functools import cache

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from cardproof.games.tichu.conversion import combination_of, rules_of
from cardproof.tichu import Board, Round
from cardproof_spec.switches import write_rules
from cardproof_spec.tichu.combinations import playable
from cardproof_spec.tichu.notation import read_cards

NEAR_A_BOMB = [*(rank + suit for rank in "234567" for suit in "js"), "4p", "4t", "PHX", "MAH"]


def round_with(hand, more=""):
    return Round(Board.from_position(f"hand 0: {' '.join(hand)}; hand 1: Aj; hand 2: As; hand 3: Ap; {more}"))


@settings(max_examples=25)
@given(st.integers(3, 6), st.sets(st.sampled_from(NEAR_A_BOMB), min_size=2, max_size=3), st.integers(0, 255))
@example(5, {"2j", "4j", "7s"}, 0)
@example(6, {"2j", "7j"}, 255)
def test_each_play_has_a_merged_twin_with_the_same_future(run, others, switches):
    rules, names = rules_of(switches), {*(rank + "s" for rank in "234567"[:run]), *others}
    hand = frozenset(read_cards(" ".join(names)))

    def effect(play, held):
        """What others can see of a play but its suits, and all that can follow it."""
        ranks = tuple((card.rank, card.suit is None) for card in play.cards)
        return play.kind, play.rank, ranks, futures(held.difference(play.cards))

    @cache
    def futures(held):
        return frozenset(effect(play, held) for play in playable(held, None, rules))

    merged = round_with(names, f"rules: {write_rules(rules)}").legal_moves(merged=True).tolist()
    assert {effect(combination_of(move), hand) for move in merged} == futures(hand)


@pytest.mark.parametrize(
    ("hand", "table", "kept"),
    [
        ("5j 5s 5p", "", ["5j", "5j 5s", "5j 5s 5p"]),
        ("5j 5s 5p PHX", "table: 3j 3s", ["5j 5s", "5j PHX", ""]),
        ("2s 3s 4s 5s 6s 6j 6p", "table: 5j", ["6j", "6s", "", "2s 3s 4s 5s 6s"]),
    ],
)
def test_only_the_suits_of_a_straight_bomb_are_told_apart(hand, table, kept):
    game = round_with(hand.split(), table)
    assert sorted(" ".join(game.describe(move).cards) for move in game.legal_moves(merged=True)) == sorted(
        kept
    )


def test_the_exchange_is_not_merged():
    board = Board(seed=0)
    for _ in range(4):
        board.push("decline")
    assert Round(board).legal_moves(merged=True).tolist() == Round(board).legal_moves().tolist()
