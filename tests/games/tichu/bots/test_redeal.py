"""A redeal keeps what a seat knows, forgets all else, and is uniform. The spec is the judge."""

from collections import Counter
from dataclasses import replace
from itertools import combinations

import pytest

from cardproof import IllegalMove
from cardproof.games.tichu.conversion import move_of
from cardproof.tichu import Batch, Board, Round, card_names, card_set
from cardproof_spec import tichu as spec
from cardproof_spec.tichu.cards import MAH_JONG
from cardproof_spec.tichu.state import Play
from tests.games.tichu.bots.games import lively_round, state_of


def could_have_happened(start, moves, hands):
    """Would these moves be legal from the start, had it left the seats with these hands?"""
    played = [
        {card for move in moves if isinstance(move, Play) and move.seat == s for card in move.cards}
        for s in range(4)
    ]
    state = replace(start, hands=tuple(hand | gone for hand, gone in zip(hands, played, strict=True)))
    if MAH_JONG in start.hands[start.turn] and MAH_JONG not in state.hands[start.turn]:
        return False
    try:
        for move in moves:
            state = spec.apply(state, move)
    except IllegalMove:
        return False
    return True


def spec_moves(board):
    return [move_of(*move._parts()) for move in board.move_stack]


@pytest.mark.parametrize("seed", range(8))
def test_a_seat_cannot_tell_the_difference_and_the_redeal_cannot_either(seed):
    for number, board in enumerate(lively_round(seed)):
        if board.is_round_over() or (number > 12 and number % 7):
            continue
        seat, true = (number + seed) % 4, Round(board)
        guess = true.copy()
        guess.redeal(seat, seed=number)
        assert spec.view(state_of(guess), seat) == spec.view(state_of(true), seat)
        if number < 20:
            assert state_of(guess) != state_of(true)
        true.redeal(seat, seed=-1)
        guess.redeal(seat, seed=-1)
        assert (guess.state == true.state).all(), "the true deal shows through"


def test_the_round_so_far_is_legal_with_the_new_hands():
    long_wishes = 0
    for seed in range(40):
        start, standing = None, 0
        for board in lively_round(seed):
            if board.phase == "play" and not start:
                start, opening = state_of(board), len(board.move_stack)
            standing += bool(board.wish)
            if start and (len(board.move_stack) == opening or (board.wish and standing % 4 == 0)):
                guess = Round(board)
                guess.redeal(standing // 4 % 4, seed)
                state = state_of(guess)
                assert could_have_happened(start, spec_moves(board)[opening:], state.hands)
                for seat in range(4):
                    gone = {
                        card
                        for move in spec_moves(board)[opening:]
                        if move.seat == seat
                        for card in getattr(move, "cards", ())
                    }
                    assert set(spec.view(state, seat).facts["received"].values()) <= state.hands[seat] | gone
            if standing and not board.wish:
                break
        long_wishes += standing > 8
    assert long_wishes >= 5


HANDS = "hand 0: 3j 3s 2j 2s; hand 1: 8j 4j 4s 5j; hand 2: 8s 8p PHX; hand 3: 6j 9j; wish: 8"


@pytest.mark.parametrize(
    ("position", "moves"),
    [
        (HANDS, []),
        (HANDS, ["3j 3s", "pass"]),
        (HANDS, ["3j 3s", "4j 4s"]),  # with two Eights, or one and the Phoenix, it could not have
        (HANDS.replace("1: 8j", "1: PHX").replace("8p PHX", "8p 8j"), ["3j 3s", "4j PHX"]),  # nor with one
        (HANDS + "; turn: 3", ["6j"]),  # it holds no Eight
        (HANDS + "; turn: 3", ["9j", "pass", "pass"]),
        (HANDS + "; turn: 3; table: 7j; beneath: MAH", ["pass", "pass", "8j"]),
        (
            HANDS + "; turn: 1; table: 2p 2t",
            ["4j 4s", "8s 8p"],
        ),  # the wish is granted, and what it showed stays
    ],
)
def test_every_deal_that_fits_is_as_likely_and_no_other_comes(position, moves):
    board = Board.from_position(position)
    start = state_of(board)
    for move in moves:
        board.push(move)
    own, *others = state_of(board).hands
    hidden = frozenset().union(*others)
    deals = [
        (own, first, second, hidden - first - second)
        for first in map(frozenset, combinations(hidden, len(others[0])))
        for second in map(frozenset, combinations(hidden - first, len(others[1])))
    ]
    fitting = [deal for deal in deals if could_have_happened(start, spec_moves(board), deal)]
    assert (len(fitting) < len(deals)) == bool(moves)

    batch = Batch.repeat(Round(board), 60 * len(fitting), seed=1)
    batch.redeal(0)
    drawn = Counter(map(tuple, batch.hands.tolist()))
    expected = {tuple(tuple(card.name for card in sorted(hand)) for hand in deal) for deal in fitting}
    assert {tuple(map(card_names, deal)) for deal in drawn} == expected
    chi_squared = sum((count - 60) ** 2 / 60 for count in drawn.values())
    assert chi_squared < len(fitting) + 4 * (2 * len(fitting)) ** 0.5


def test_a_second_wish_forgets_the_first():
    board = Board.from_position("hand 0: 2j; hand 1: 3j 9j; hand 2: MAH 4s Ks; hand 3: 2s; wish: 8; turn: 1")
    for move in ("3j", "4s", "pass", "pass", "pass", "take", "MAH wish 9", "pass"):
        board.push(move)
    batch = Batch.repeat(Round(board), 50, seed=0)
    batch.redeal(0)
    assert (batch.hands & card_set("9j")).any(axis=0).tolist() == [False, True, True, False]


def test_one_seed_for_a_redeal_and_a_playout_biases_nothing():
    """Seat 0 has two leads, and two cards are unseen: one stream would pick both alike."""
    start = Round(Board.from_position("hand 0: 5j Kj; hand 1: 9j; hand 3: Aj; out: 2; turn: 0"))

    def outcomes(offset):
        for seed in range(2000):
            guess = start.copy()
            guess.redeal(0, seed=seed)
            yield guess.hand(1), guess.play_out(seed=seed + offset)

    same, apart = Counter(outcomes(0)), Counter(outcomes(10**6))
    assert len(apart) > 2
    assert all(abs(same[each] - apart[each]) < 4 * (same[each] + apart[each]) ** 0.5 for each in same | apart)
