"""Teech's and Tower Siege's boards beside their specs. Tichu's has tests of its own."""

import copy
import doctest
import pickle
from random import Random

import pytest

from cardproof import Ambiguous, BadInput, IllegalMove, teech, tichu, tower_siege
from cardproof.games import GAMES

MODULES = {"teech": teech, "tower-siege": tower_siege}
each_game = pytest.mark.parametrize("name", MODULES)
TEECH = "hand 0: 5 5 A 2 X; hand 1: 9 9; rules: points_to_win=2"
SIEGE = "hand 0: 5c 7d; hand 1: 6c; line 0: 9d 5h; guard: 7s; discards: 2c 3c 4c 8c Tc Jc Qc Kc"


def names(cards):
    return tuple(card.name for card in cards)


def verdict(act, *arguments):
    try:
        act(*arguments)
    except (IllegalMove, Ambiguous) as refusal:
        return getattr(refusal, "rule", "ambiguous")
    return None


def agrees(board, spec, state):
    outcome = spec.outcome(state)
    assert (board.position(), board.to_act) == (spec.write_state(state), spec.to_act(state))
    assert (board.is_game_over(), board.winners) == (bool(outcome), outcome.winners if outcome else ())
    for seat in spec.seats(state):
        due = sorted(map(spec.write_move, spec.legal_moves(state, seat)))
        assert sorted(map(str, board.legal_moves_of(seat))) == due
        assert board.hand(seat) == names(sorted(state.hands[seat]))


@each_game
@pytest.mark.parametrize("seed", range(8))
def test_a_board_shows_refuses_and_steps_as_the_spec_does(name, seed):
    game, rng = GAMES[name], Random(seed)
    spec, states = game.spec, [game.generators.any_start(rng)]
    board = MODULES[name].Board.from_position(spec.write_state(states[0]))
    while len(states) < 25 and (board.legal_moves or (name != "teech" and board.is_reshuffle_due())):
        state = states[-1]
        for offer in game.generators.near_misses(state, spec.legal_moves(state, board.to_act or 0), rng)[:3]:
            if spec.seat_of(offer) is not None:
                assert verdict(board.copy().push, spec.write_move(offer)) == verdict(spec.apply, state, offer)
        move = board.push(rng.choice(board.legal_moves)) if board.legal_moves else board.reshuffle(seed)
        meant = spec.read_move(str(move), state)
        assert (move.seat, move.cards) == (spec.seat_of(meant), names(spec.cards_of(meant)))
        states.append(spec.apply(state, meant))
        board = rng.choice([copy.copy, copy.deepcopy, lambda it: pickle.loads(pickle.dumps(it))])(board)
        agrees(board, spec, states[-1])
    for state in reversed(states[:-1]):
        move = board.pop()
        assert board.parse_move(str(move)) == move
        agrees(board, spec, state)


@each_game
def test_a_seed_gives_the_deal_of_the_command(cli, name):
    board = MODULES[name].Board
    assert board(seed=7) == board(cli("deal", name, "--seed", 7).out) != board(seed=8)
    assert tuple(doctest.testmod(MODULES[name])) == (0, 1)
    assert "<" in board(seed=7)._repr_html_()


def test_teech_from_a_play_to_the_end_of_the_game():
    board = teech.Board.from_position(TEECH)
    move = board.push("5 5")
    assert (move.action, move.kind, move.rank, board.table) == ("play", "set", 5, move)
    assert board.known_cards(1) == {"table": ("5", "5"), "hand 0": ("2", "X"), "hand 1": ("9", "9")}
    board.push("9 9")
    assert (board.is_round_over(), board.is_game_over(), board.scores, board.dealer) == (
        True,
        False,
        (0, 1),
        1,
    )
    board = board.next_round(seed=1)
    assert (board.to_act, len(board.hand(0)), board.move_stack) == (0, 15, [])
    assert {board.play_out(seed) for seed in range(20)} == {(1, 1), (0, 2)}


def test_tower_siege_waits_for_a_reshuffle():
    board = tower_siege.Board.from_position(SIEGE)
    move = board.push("attack 0 5c")
    assert (move.action, move.line, board.lines[0], board.guard) == ("attack", 0, ("9d",), "7s")
    while board.to_act is not None:
        board.push("end")
    assert (board.is_reshuffle_due(), board.is_game_over(), board.legal_moves) == (True, False, [])
    move = board.copy().reshuffle(seed=1)
    assert (move.seat, move.action, len(move.cards)) == (None, "reshuffle", 10)
    assert move == board.copy().reshuffle(seed=1) != board.copy().reshuffle(seed=2)
    assert not board.is_legal("reshuffle 2c")
    assert board.push(str(move)) == move


def test_tower_siege_plays_out_to_a_winner_or_to_the_limit():
    board = tower_siege.Board.from_position(SIEGE)
    assert (0,) in {board.play_out(seed) for seed in range(10)}
    assert (board.play_out(1, max_moves=0), board.move_stack) == (None, [])


@pytest.mark.parametrize(
    ("name", "call", "error"),
    [
        ("teech", lambda board: board.push("A 2 X"), Ambiguous),
        ("teech", lambda board: board.push("pass"), IllegalMove),
        ("teech", lambda board: board.hand(2), BadInput),
        ("teech", lambda board: board.next_round(seed=1), IllegalMove),
        ("teech", lambda board: board.push(tichu.Board(seed=1).legal_moves[0]), TypeError),
        ("teech", lambda board: teech.Board("5 5"), BadInput),
        ("tower-siege", lambda board: board.push("attack 9 5c"), BadInput),
        ("tower-siege", lambda board: board.reshuffle(), IllegalMove),
        ("tower-siege", lambda board: board.legal_moves_of(2), BadInput),
        ("tower-siege", lambda board: board.play_out(max_moves=-1), BadInput),
        ("tower-siege", lambda board: board.push(tower_siege.Move(0, 2 << 55 | 5 << 52)), ValueError),
        ("tower-siege", lambda board: tower_siege.Board(players=9), BadInput),
    ],
)
def test_a_failed_call_changes_nothing(name, call, error):
    board = MODULES[name].Board.from_position(TEECH if name == "teech" else SIEGE)
    before = board.position()
    with pytest.raises(error):
        call(board)
    assert (board.position(), board.move_stack) == (before, [])
