"""Calls from Python, beside Dou Dizhu in OpenSpiel and RLCard, and beside a Tichu engine run from outside."""

import os
import shlex
import subprocess
from random import Random

import pytest

from benchmarks.racing import cost_of
from cardproof.tichu import Batch, Board, card_names, leads
from cardproof_engine.tichu import random_hands

HANDS = random_hands(2000, seed=0).tolist()
ARRAY = "One call for a hand's leads, as an array"
STEP = "A step from Python: list, choose, push"


def calling(function, arguments):
    def work():
        for argument in arguments:
            function(argument)
        return len(arguments)

    return cost_of(work)


def stepping(starts, copy, play):
    """Whole rounds, with their deals left out of the time."""

    def cost():
        games, random = list(map(copy, starts)), Random(0).random
        return cost_of(lambda: sum(play(game, random) for game in games))()

    return cost


def play_round(game, random):
    steps = 0
    while game.to_act is not None:
        moves = game.legal_moves()
        game.push(moves[int(random() * len(moves))])
        steps += 1
    return steps


def play_board(board, random):
    while board.to_act is not None:
        moves = board.legal_moves
        board.push(moves[int(random() * len(moves))])
    return len(board.move_stack)


def play_open_spiel(state, random):
    steps = 0
    while not state.is_terminal():
        moves = state.legal_actions()
        state.apply_action(moves[int(random() * len(moves))])
        steps += 1
    return steps


def at_first_lead(board):
    while board.phase != "play":
        board.push(board.legal_moves[0])
    return board


@pytest.fixture(scope="module")
def dou_dizhu_deals():
    game, rng = (
        pytest.importorskip("pyspiel", reason="needs the extra bench").load_game("dou_dizhu"),
        Random(0),
    )
    states = [game.new_initial_state() for _ in range(1000)]
    for state in states:
        while state.is_chance_node():
            state.apply_action(rng.choice(state.legal_actions()))
    return states


def test_leads_beside_open_spiel(race, dou_dizhu_deals):
    landlords = [state.child(state.legal_actions()[-1]) for state in dou_dizhu_deals]  # the highest bid
    assert sum(len(state.legal_actions()) for state in landlords) > 50 * len(landlords)
    theirs = calling(type(landlords[0]).legal_actions, landlords)
    race(ARRAY, calling(leads, HANDS * 5), "OpenSpiel", theirs, target="3", label="Leads from Python")
    boards = [at_first_lead(Board(seed=seed)) for seed in range(200)]
    race(
        "The same as `Move` objects, from a `Board`",
        calling(lambda board: list(board.legal_moves), boards),
        "OpenSpiel",
        theirs,
        label="Leads as Move objects",
    )


def test_leads_beside_a_python_engine(race):
    if not (command := os.environ.get("CARDPROOF_PYTHON_PEER")):
        pytest.skip("CARDPROOF_PYTHON_PEER names no command")
    hands = "\n".join(" ".join(card_names(hand)) for hand in HANDS)

    def theirs():
        return float(subprocess.check_output(shlex.split(command), input=hands, text=True)) / 1e6

    race(
        ARRAY,
        calling(leads, HANDS * 5),
        "Python Tichu engine",
        theirs,
        target="30",
        label="Leads from Python",
    )


def test_steps_beside_open_spiel(race, dou_dizhu_deals):
    theirs = stepping(dou_dizhu_deals, lambda state: state.clone(), play_open_spiel)
    rounds = list(Batch(500, seed=0))
    race(
        f"{STEP}, on a `Round`",
        stepping(rounds, lambda game: game.copy(), play_round),
        "OpenSpiel",
        theirs,
        "1",
        label="A step on a Round",
    )
    boards = [game.board() for game in rounds]
    race(
        "The same on a `Board`",
        stepping(boards, Board.copy, play_board),
        "OpenSpiel",
        theirs,
        "0.25",
        label="A step on a Board",
    )


def test_steps_beside_rlcard(race):
    rlcard = pytest.importorskip("rlcard.games.doudizhu", reason="needs the extra bench")

    def dealt(seed):
        game = rlcard.Game()
        game.np_random.seed(seed)
        game.init_game()
        return game

    def play(game, random):
        steps = 0
        while not game.is_over():
            moves = game.state["actions"]
            game.step(moves[int(random() * len(moves))])
            steps += 1
        return steps

    ours = stepping(list(Batch(500, seed=0)), lambda game: game.copy(), play_round)
    race(f"{STEP}, on a `Round`", ours, "RLCard", stepping(range(50), dealt, play), label="A step on a Round")
