"""`cardproof play --policy`."""

from pathlib import Path

import pytest

from cardproof.core.game import Game
from cardproof.games.tichu.space import TichuSpace
from cardproof_spec.tichu.notation import read_cards
from tests.cli.test_play import play as play
from tests.tables import ROOT

HANDS = [
    "2j 3j 4j 5s 6s 7p 8p 9j 9s 9p 9t Tj Js DOG",
    "MAH 2s 3s 4s 5j 6j 7j 8j Ts Jj Qj Qs {} {}",
    "2p 3p 4p 5p 6t 7t 8t Tp Jp Qp Kp Kt PHX DRG",
    "2t 3t 4t 5t 6p 7s 8s Tt Jt Qt Ap At {} {}",
]
MEEK = """
def meek(view, moves, rng):
    if view.may_wait:
        return None
    if view.phase == "exchange":
        hand = sorted(view.hand)
        cards = hand[-2:]
        cards.insert(3 - view.seat, hand[1])
        return next(move for move in moves if getattr(move, "cards", ()) == tuple(cards))
    return next((move for move in moves if view.text(move) in ("pass", "decline")), moves[0])
"""
PRYING = """moves
1 play K
1 play A
seat 1: K K
seat 3: play A A
0 1 play K K
1 pair: K K
1 exchange K K 2
3 exchange K K 2
1 Kj
Kj
K
#99999
1 tichu
undo
next
position
history
show
"""


@pytest.fixture
def tichu(play, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    Path("meek.py").write_text(MEEK)

    def played(typed, hidden="Kj Ks Aj As"):
        deal = list(read_cards(" ".join(HANDS).format(*hidden.split())))
        monkeypatch.setattr(Game, "deal", lambda *_: deal)
        return play(typed, "tichu", "--policy", "meek.py", "--seed", 1)

    return played


def test_nothing_typed_tells_two_deals_apart(tichu):
    typed = f"decline\n{PRYING}exchange 2j 3j 4j\n{PRYING}wait\nwait\npass\n{PRYING}"
    one, other = tichu(typed), tichu(typed, "Aj As Kj Ks")
    assert (one.code, one.out) == (0, other.out)
    assert ("0 pass" in one.out, "seed" in one.out.partition("The seed was")[0]) == (True, False)


def test_a_bomb_out_of_turn(tichu):
    _, asked, _, bombed = tichu("decline\nexchange 2 3 4\nwait\n9 9 9 9").replies[:4]
    assert "1 single: MAH" in asked
    assert asked.endswith("Seat 2 is to act, but you may play first. To let it go on, type wait.")
    assert "0 play 9j 9s 9p 9t" in bombed


def test_a_hint_knows_the_views_and_the_moves_of_the_seat(tichu, monkeypatch):
    log = []

    class Spy:
        def __init__(self, seat, seed):
            self.see = lambda view, turn: log.append(view.places["hand 1"].hidden)
            self.made = lambda moves, index: log.append(type(moves[index]).__name__)
            self.choose = lambda moves, may_wait: 0

    monkeypatch.setattr(TichuSpace, "search_players", lambda *_: Spy)
    assert tichu("decline\nhint").replies[1].startswith("Hint: 0 exchange")
    assert log == [8, "Grand", 8, 8, 8, 14]


def test_a_sealed_bid_is_not_shown(play):
    first = play("", ROOT / "examples/goofspiel.py", "--policy", "0=random", "--seed", 1).out
    assert "You are seat 1" in first
    assert " 1. 0 moves  (hands 0: 12 hidden; bids 0: 1 hidden)" in first


@pytest.mark.parametrize(
    ("game", "flags"),
    [
        ("teech", ["--policy", "random", "--set", "points_to_win=2"]),
        ("tower-siege", ["--policy", "keeper", "--seat", 1]),
        (ROOT / "examples/shut_the_hand.py", ["--policy", "random"]),
    ],
    ids=str,
)
def test_a_game_is_played_to_its_end(play, game, flags):
    ended, position, hint = play("random 999\nposition\nhint", game, *flags, "--seed", 2).replies
    assert ("the game." in ended.splitlines()[-1], "Not done" in position, "over" in hint) == (
        True,
        False,
        True,
    )


def test_a_function_of_the_file_and_a_faulty_bot(play, game):
    file = game(
        more="first = lambda state, moves, rng: moves[0]\nbroken = lambda view, moves, rng: view.nothing"
    )
    assert play("random 99", file, "--policy", "first", "--seed", 1).replies[0].count("the game.") == 1
    ran = play("random\nshow", file, "--policy", f"{file}:broken", "--seed", 1)
    assert (ran.code, "follow.py, line" in ran.err, len(ran.replies)) == (2, True, 1)


@pytest.mark.parametrize(
    ("flags", "said"),
    [
        (["--seat", 1], "leave out --seat"),
        (["--policy", "random", "--position", "any.txt"], "leave out --position"),
        (["--policy", "0=random,1=random"], "none is left for you"),
        (["--policy", "1=random", "--seat", 1], "--seat must be"),
        (["--policy", "random", "--seat", 2], "--seat must be"),
    ],
)
def test_bad_flags(play, flags, said):
    ran = play("", "teech", *flags)
    assert (ran.code, said in ran.err) == (2, True)
