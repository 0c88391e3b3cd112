"""`cardproof.board` on a user's game and on a house rule."""

import copy
import pickle
from random import Random

import pytest

import cardproof
from cardproof import BadInput, IllegalMove, teech
from cardproof.games import find_game
from cardproof.native import faster, space
from tests.loaders.house.samples import JACK, PHOENIX, written
from tests.native.games import edited
from tests.tables import ROOT

HEARTS = ROOT / "examples/hearts.py"


def played(board, moves, seed=0):
    rng, seen = Random(seed), []
    while len(board.move_stack) < moves and not board.is_game_over():
        seen.append([*map(str, board.legal_moves)])
        board.shuffle(seed) if board.is_shuffle_due() else board.push(rng.choice(board.legal_moves))
    return seen


@pytest.mark.parametrize("file", [HEARTS, JACK], ids=lambda file: file.name)
def test_the_api_of_every_board(file):
    board = cardproof.board(file, seed=3)
    start, spec = board.copy(), find_game(str(file)).spec
    played(board, 40)
    state = spec.read_state(start.position())
    for move in board.move_stack:
        state = spec.apply(state, spec.read_move(str(move), state))
    assert (board.position(), board.to_act) == (spec.write_state(state), spec.to_act(state))
    assert board.hand(1) == tuple(
        sorted(board.hand(1), key=lambda name: ("23456789TJQKA".index(name[0]), name))
    )
    assert set(board.hand(1)).isdisjoint(name for names in board.known_cards(0).values() for name in names)
    for same in (pickle.loads(pickle.dumps(board)), copy.deepcopy(board), copy.copy(board)):
        assert (same, same.move_stack) == (board, board.move_stack)
    assert (
        cardproof.board(file, position=board.position())
        == board.from_position(board.position())
        == board
        != start
    )
    while board.move_stack:
        move = board.pop()
        assert board.parse_move(str(move).upper()) == move
    assert board == start
    assert board.hand(0)[0] in board._repr_html_()


def test_a_refusal_changes_nothing():
    board = cardproof.board(HEARTS, seed=1)
    before, absent = board.position(), board.hand((board.to_act + 1) % 4)[0]
    for move, error in ((absent, IllegalMove), ("", BadInput), (5, TypeError)):
        with pytest.raises(error):
            board.push(move)
    with pytest.raises(BadInput, match="no shuffle is due"):
        board.shuffle()
    assert (board.is_legal(absent), board.position(), board.move_stack) == (False, before, [])


def test_a_house_rule_is_played_and_survives_a_pickle(tmp_path):
    position = "hand 0: 8j 8s 8p PHX; hand 1: 2j; hand 2: 3j; hand 3: 4j; table: DRG"
    board = pickle.loads(pickle.dumps(cardproof.board(PHOENIX, position=position)))
    assert not cardproof.board("tichu", position=position).is_legal("8 8 8 PHX")
    assert board.parse_move("8 8 8 phoenix") in board.legal_moves
    board = cardproof.board(written(tmp_path, "points_by_cards"), position="hand 0: 5; hand 1: 6 7")
    board.push("5")
    assert board.play_out() == (0,)
    assert (board.state.scores, board.is_shuffle_due(), board.shuffle(1).seat) == ((2, 0), True, None)


def test_a_built_in_game_gets_its_own_board():
    assert cardproof.board("Teech", seed=1, points_to_win=5) == teech.Board(seed=1, points_to_win=5)
    with pytest.raises(BadInput, match="nothing beside it"):
        cardproof.board("teech", position="hand 0: 5; hand 1: 6", seed=1)


def test_a_playout_repeats_and_has_a_limit():
    board = cardproof.board(ROOT / "examples/goofspiel.py", seed=1)
    assert board.play_out(seed=2) == board.play_out(seed=2) is not None
    assert board.play_out(seed=2, max_moves=3) is None


@pytest.mark.parametrize(("more", "lists"), [("", True), ("def same(a, b):\n    return a is b", False)])
def test_compiled_steps_are_those_of_python(tmp_path, monkeypatch, more, lists):
    file = edited(tmp_path, "goofspiel", more=more)

    def game():
        board = cardproof.board(file, seed=5)
        return played(board, 9), [board.play_out(seed) for seed in range(8)], played(board, 99), board.winners

    in_python, steps = game(), space._steps_of(find_game(str(file)).definition)
    assert "runner" not in vars(steps)
    monkeypatch.setattr(faster, "_WORTH_COMPILING", 0)
    assert game() == in_python
    assert (steps.listing.is_compiled, steps.playout.is_compiled) == (lists, True)


@pytest.mark.parametrize(("compiled_cost", "winner"), [(0.005, "compiled"), (0.02, "python")])
def test_the_faster_way_is_kept(monkeypatch, compiled_cost, winner):
    clock, choose = [0.0], faster.Faster()
    monkeypatch.setattr(faster, "perf_counter", lambda: clock[0])

    def way(name, cost):
        clock[0] += cost
        return name

    ways = [choose(lambda: way("python", 0.01), lambda: way("compiled", compiled_cost)) for _ in range(600)]
    assert (ways[0], ways[250], ways[-1]) == ("python", "compiled", winner)
