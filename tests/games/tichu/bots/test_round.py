import copy
import pickle

import numpy as np
import pytest

import cardproof
from cardproof import BadInput, IllegalMove
from cardproof.tichu import Board, Round, card_names, card_set, leads
from tests.games.tichu.bots.games import lively_round

POSITION = "hand 0: MAH 5j 5s 9j 9s PHX; hand 1: DRG; hand 2: 3j; hand 3: 4j"


@pytest.mark.parametrize("seed", range(6))
def test_a_round_keeps_step_with_a_board(seed):
    boards = lively_round(seed)
    game = Round(next(boards))
    for board in boards:
        seat, word, wish = board.move_stack[-1]._parts()
        assert game.describe(word, wish, seat) == board.move_stack[-1]
        game.push(word, wish, seat)
        assert (game.board(), game.to_act, game.scores) == (board, board.to_act, board.scores)
        assert card_names(game.hand(seat)) == board.hand(seat)
        assert game.legal_moves().tolist() == [move._parts()[1] for move in board.legal_moves]
        assert game.legal_moves(seat).tolist() == [move._parts()[1] for move in board.legal_moves_of(seat)]
        assert game.play_out(seed) == board.play_out(seed)
    assert (game.state == Round(board).state).all()


@pytest.mark.parametrize("seed", range(3))
def test_text_and_moves_do_what_integers_do(seed):
    boards = lively_round(seed)
    game = Round(next(boards))
    for board in boards:
        seat, word, wish = (move := board.move_stack[-1])._parts()
        bare, twins = str(game.describe(word, 0, seat)).partition(" ")[2], [game.copy() for _ in range(4)]
        assert (game.encode(move), game.encode(bare, seat), game.describe(str(move))) == (word, word, move)
        game.push(word, wish, seat)
        twins[0].push(move)
        twins[1].push(str(move))
        twins[2].push(bare, wish, seat)
        twins[3].push(np.int64(word), wish, seat)
        assert all((twin.state == game.state).all() for twin in twins)


@pytest.mark.parametrize(
    "clone", [Round.copy, copy.copy, copy.deepcopy, lambda g: pickle.loads(pickle.dumps(g))]
)
def test_a_copy_is_its_own(clone):
    game = Round(Board.from_position(POSITION))
    twin, moves = clone(game), game.legal_moves()
    twin.push(moves[0])
    assert (twin.to_act, game.to_act) == (1, 0)
    assert len(twin.legal_moves()) == 2
    assert game.legal_moves() == moves, "a list outlives later calls"


def test_leads_are_those_of_a_round():
    hand = card_set("mah 5j 5s 9j 9s phoenix")
    assert leads(hand).tolist() == Round(Board.from_position(POSITION)).legal_moves().tolist()
    assert card_names(np.int64(hand)) == ("MAH", "5j", "5s", "9j", "9s", "PHX")


@pytest.mark.parametrize(
    ("call", "error"),
    [
        (lambda game: game.push(0), IllegalMove),
        (lambda game: game.push(-7), IllegalMove),
        (lambda game: game.push(game.legal_moves()[1], wish=8), IllegalMove),
        (lambda game: game.push(game.legal_moves()[0], seat=1), IllegalMove),
        (lambda game: game.push(game.legal_moves()[0], seat=-1), BadInput),
        (lambda game: game.push(float(game.legal_moves()[0])), TypeError),
        (lambda game: game.push(None), TypeError),
        (lambda game: game.push(cardproof.board("teech", seed=1).legal_moves[0]), TypeError),
        (lambda game: game.push("5j 9j"), IllegalMove),
        (lambda game: game.push("1 DRG"), IllegalMove),
        (lambda game: game.push("5j", wish=8), IllegalMove),
        (lambda game: game.push("no such move"), BadInput),
        (lambda game: game.push("0 5j", seat=1), BadInput),
        (lambda game: game.push("MAH wish 8", wish=9), BadInput),
        (lambda game: game.encode("pass"), IllegalMove),
        (lambda game: game.describe(0), IllegalMove),
        (lambda game: game.legal_moves(4), BadInput),
        (lambda game: game.redeal(4), BadInput),
        (lambda game: game.hand(-1), BadInput),
        (lambda game: Round(POSITION), TypeError),
        (lambda game: leads(-1), BadInput),
        (lambda game: leads(2**15 - 1), BadInput),
        (lambda game: leads(2**70), BadInput),
        (lambda game: card_set("5j 5j"), BadInput),
        (lambda game: card_names(game.legal_moves()[0]), BadInput),
    ],
)
def test_a_failed_call_changes_nothing(call, error):
    game = Round(Board.from_position(POSITION))
    before = game.state.copy()
    with pytest.raises(error):
        call(game)
    assert (game.state == before).all()
