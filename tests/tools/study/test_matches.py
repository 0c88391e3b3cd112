from pathlib import Path

import pytest

from tests.tables import ROOT

# Each seat names a number, and scores it. The seats of the highest total win.
NUMBERS = """
from dataclasses import dataclass, replace
from cardproof import standard_deck

@dataclass(frozen=True)
class Rules:
    players: int = 2
    teams: int = 0

@dataclass(frozen=True)
class State:
    rules: Rules
    hands: tuple
    said: tuple = ()
    turn: int = 0

ZONES = {"hands": "owner"}
deck = lambda rules: standard_deck("2345"[: rules.players], "c")
start = lambda deal, rules: State(rules, tuple((card,) for card in deal))
moves = lambda state: [0, 1, 2, 3]

def apply(state, move):
    return replace(state, said=(*state.said, move), turn=(state.turn + 1) % len(state.hands))

def scores(state):
    step = state.rules.teams or state.rules.players
    return [sum(state.said[seat % step :: step]) for seat in range(state.rules.players)]

def winners(state):
    if len(state.said) == state.rules.players:
        return [seat for seat, score in enumerate(scores(state)) if score == max(scores(state)) > 0]
"""
BOTS = """
import random

def three(view, moves, rng):
    return 3

def one(view, moves, rng):
    return "1"

def by_card(view, moves, rng):
    assert (view.cards("hands", 1 - view.seat), view.count("hands", 1 - view.seat)) == ((), 1)
    return view.hand[0].rank

def noisy(view, moves, rng):
    return random.choice(moves)

def crashes(view, moves, rng):
    return view.stock

def cheats(view, moves, rng):
    return 4

def waits(view, moves, rng):
    return None

class Counts:
    seen = 0

    def see(self, view):
        self.seen += 1

    def choose(self, view, moves, rng):
        return self.seen
"""


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("numbers_game.py").write_text(NUMBERS)
    Path("bots.py").write_text(BOTS)


def match(cli, a, b, *flags, deals=4):
    return cli(
        "match", "numbers_game.py", f"bots.py:{a}", f"bots.py:{b}", "--deals", deals, "--jobs", 1, *flags
    )


def values(ran):
    return [[row[key]["value"] for key in ("a", "b", "lead")] for row in ran.json["rows"]]


@pytest.mark.parametrize(
    ("flags", "teams", "wins", "score"),
    [
        ([], [[0], [1]], [1, 0, 1], [3, 1, 2]),
        (["--players", 3], [[0], [1], [2]], [1, 0, 1], [3, 1, 2]),
        (["--players", 4, "--set", "teams=2"], [[0, 2], [1, 3]], [1, 0, 1], [6, 2, 4]),
        (["--players", 3, "--set", "teams=1"], [[0, 1, 2]], [1, 1, 0], [9, 3, 6]),
        (["--players", 4, "--team", "1, 0"], [[0, 1], [2, 3]], [1, 0, 1], [3, 1, 2]),
    ],
)
def test_each_team_is_played_by_each_policy(cli, flags, teams, wins, score):
    ran = match(cli, "three", "one", "--json", *flags)
    assert (ran.json["teams"], values(ran)) == (teams, [wins, score])


@pytest.mark.parametrize(("bot", "score"), [("by_card", 2.5), ("Counts", 1.5)])
def test_the_luck_of_the_deal_and_the_seat_cancels(cli, bot, score):
    assert values(match(cli, bot, bot, "--json")) == [[0.5, 0.5, 0], [score, score, 0]]


def test_a_verdict_needs_enough_deals(cli):
    assert "no difference in wins" in match(cli, "one", "three").out
    assert "B wins more often. B scores more." in match(cli, "one", "three", deals=30).out


def test_a_bot_that_uses_the_random_module_repeats(cli):
    first, second = (match(cli, "noisy", "one", "--json", deals=30) for _ in range(2))
    assert values(first) == values(second)


@pytest.mark.parametrize(
    ("bot", "line", "said"),
    [
        ("crashes", "view.stock", "the view has no `stock`; it has seat, turn"),
        ("cheats", "def cheats", "cheats returned 4, but seat 0 must make one of these moves: 0, 1, 2, 3"),
        ("waits", "def waits", "waits returned None"),
    ],
)
def test_a_faulty_bot_is_blamed_at_its_line(cli, bot, line, said):
    ran, number = match(cli, bot, "one"), BOTS[: BOTS.index(line)].count("\n") + 1
    assert (ran.code, f"bots.py, line {number}" in ran.err, said in ran.err) == (2, True, True)


@pytest.mark.parametrize(
    ("words", "said"),
    [
        (["bots.py", "random"], "it has three, one"),
        (["bots.py:four", "random"], "no function four(view, moves, rng)"),
        (["missing.py:one", "random"], "missing.py"),
        (["0=random", "random"], "seats the policies itself"),
        (["random", "random", "--team", "0,0"], "seat 0 is named twice"),
    ],
)
def test_bad_input(cli, words, said):
    ran = cli("match", "numbers_game.py", *words)
    assert (ran.code, said in ran.err) == (2, True)


def test_teams_are_not_guessed_from_games_that_nobody_wins(cli):
    ran = cli("match", ROOT / "tests/data/games/hanabi.py", "random", "random")
    assert (ran.code, "--team 0,1" in ran.err) == (2, True)


BOMBER = """
def bomber(view, moves, rng):
    texts = list(map(view.text, moves))
    if not view.may_wait:
        return next((move for move, text in zip(moves, texts) if text == "pass"), moves[0])
    if bombs := [move for move in moves if "bomb" in str(move)]:
        print("bombs out of turn")
        return bombs[0]
"""


def test_a_bot_may_bomb_out_of_turn_under_a_house_rule(cli):
    Path("bomber.py").write_text(BOMBER)
    house = ROOT / "examples/house/phoenix_bombs.py"
    ran = cli("study", house, "--policy", "bomber.py", "--deals", 2, "--jobs", 1, "--json")
    assert (ran.json["policy"], "bombs out of turn" in ran.err) == ("bomber.py:bomber", True)


def test_a_checkpoint_knows_the_code_of_a_bot(cli):
    assert match(cli, "three", "one", "--checkpoint", "saved").code == 0
    assert values(match(cli, "three", "one", "--checkpoint", "saved", "--json"))[1] == [3, 1, 2]
    Path("bots.py").write_text(BOTS.replace("return 3", "return 2"))
    assert match(cli, "three", "one", "--checkpoint", "saved").code == 2
