"""Environments of a user's game and of a house rule."""

import pickle
from random import Random

import pytest
from pettingzoo.test import api_test

import cardproof
from cardproof import BadInput
from cardproof.envs import env
from cardproof.tools.env import file_encoding
from tests.loaders.house.samples import JACK, PHOENIX, written
from tests.releases.surface import play_on
from tests.tables import ROOT

GOOFSPIEL = ROOT / "examples/goofspiel.py"


@pytest.fixture(autouse=True)
def small_samples(monkeypatch):
    monkeypatch.setattr(file_encoding, "_SAMPLED", 100)


def take(table, *names):
    for name in names:
        table.step(table.action_names.index(name))


def positions_after_one_move(table):
    """Tries every sequence of actions that the masks allow."""
    before, found = table.render(), []
    for action in table.last()[0]["action_mask"].nonzero()[0]:
        (other := pickle.loads(pickle.dumps(table))).step(action)
        found += positions_after_one_move(other) if other.render() == before else [other.render()]
    return found


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize("file", [GOOFSPIEL, JACK, PHOENIX], ids=lambda file: file.name)
def test_the_api_and_a_pickle(file):
    api_test(table := env(file, max_moves=20), 30)
    table.reset(seed=1)
    play_on(table, 7)
    assert play_on(pickle.loads(pickle.dumps(table)), 9) == play_on(table, 9)


@pytest.mark.parametrize("known_words", [500, 0])
def test_the_masks_spell_each_legal_move_once(game, monkeypatch, known_words):
    monkeypatch.setattr(file_encoding, "_MOST_WORDS", known_words)
    table, board = env(file := game(), render_mode="ansi"), cardproof.board(file, seed=2)
    for _ in range(3):
        table.reset(options={"position": board.position()})
        due = []
        for move in board.legal_moves:
            board.push(move)
            due.append(board.position())
            board.pop()
        assert sorted(positions_after_one_move(table)) == sorted(due)
        board.push(board.legal_moves[-1])


def test_an_observation_shows_what_the_seat_sees_and_no_more(game):
    table = env(file := game())
    deal = cardproof.board(file, seed=2).position().partition("deal: ")[2].split()
    hand = cardproof.board(file, deal).hand(0)
    hidden = [deal.index(name) for name in cardproof.board(file, deal).hand(1)[:1]] + [len(deal) - 2]

    def seen_by_seat_0(one, other):
        cards = deal.copy()
        cards[one], cards[other] = cards[other], cards[one]
        table.reset(options={"position": "deal: " + " ".join(cards)})
        return table.observe("player_0")["observation"].tolist()

    plain = seen_by_seat_0(0, 0)
    assert seen_by_seat_0(*hidden) == plain != seen_by_seat_0(deal.index(hand[0]), hidden[0])
    held = {name for name, value in zip(table.feature_names, plain, strict=False) if value}
    assert {f"hands[0]: {name}" for name in hand} <= held


def test_the_winner_is_rewarded():
    table, rng, rewards = env(GOOFSPIEL, render_mode="ansi"), Random(1), {}
    table.reset(seed=4)
    for agent in table.agent_iter():
        seen, rewards[agent], is_over, *_ = table.last()
        table.step(None if is_over else rng.choice(seen["action_mask"].nonzero()[0]))
    [winner] = cardproof.board(GOOFSPIEL, position=table.render()).winners
    assert rewards == {f"player_{winner}": 1, f"player_{1 - winner}": -1}


def test_a_seat_without_a_move_is_reported_at_its_line(game):
    table = env(game("def moves(state):\n", "def moves(state):\n    if state.turn:\n        return []\n"))
    table.reset(seed=1)
    with pytest.raises(BadInput, match=r"follow\.py, line \d+: seat 1 is on turn and has no legal move"):
        play_on(table, 20)


def test_a_house_rule_keeps_the_spaces_and_changes_the_moves(tmp_path):
    house, usual = (env(each, render_mode="ansi") for each in (written(tmp_path, "triple_bombs"), "tichu"))
    assert house.action_names == usual.action_names
    position = {"position": "hand 0: 2j; hand 1: 4j 4s 4p; hand 2: 3j; hand 3: 5j; table: DRG"}
    for table in (house, usual):
        table.reset(options=position)
    assert (house.agent_selection, usual.agent_selection) == ("player_1", "player_0")
    assert (house.observe("player_2")["observation"] == usual.observe("player_2")["observation"]).all()
    take(house, "4j", "4s", "4p", "commit")
    assert "table: triple: 4j 4s 4p" in house.render()


@pytest.mark.parametrize("game", ["teech", JACK])
def test_a_position_under_other_rules_is_refused(game):
    switch = {"points_to_win": 5} if game == "teech" else {"players": 3}
    position = {"position": cardproof.board(game, seed=1, **switch).position()}
    env(game, **switch).reset(options=position)
    with pytest.raises(BadInput, match="not this environment's"):
        env(game).reset(options=position)


def test_a_huge_number_is_clipped(game):
    (table := env(game(more="def view(state, seat):\n    return {'n': 10**400}"))).reset(seed=1)
    assert table.last()[0]["observation"][table.feature_names.index("n")] == 1e9
