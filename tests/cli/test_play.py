"""`cardproof play`."""

import io
import json
import os
import pty
import re
import signal
import subprocess
import sys
from contextlib import suppress

import pytest

from tests.tables import ROOT

RECORDS = ROOT / "tests/releases/0.1.0/records"


@pytest.fixture
def play(cli, monkeypatch):
    def played(typed, *arguments):
        data = typed if isinstance(typed, bytes) else typed.encode()
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(data), "utf-8"))
        ran = cli("play", *arguments)
        ran.replies = [part.partition("\n")[2].strip() for part in re.split(r"(?m)^> ", ran.out)[1:]]
        return ran

    return played


@pytest.mark.parametrize("game", ["tichu", "teech", "tower-siege", ROOT / "examples/hollywood.py"], ids=str)
def test_judge_agrees_with_the_history_and_undo_leads_back(cli, play, tmp_path, game):
    ran = play(
        "position\nrandom 12\nposition\nhistory\nundo 99\nposition\nnext 99\nposition", game, "--seed", 4
    )
    start, _, end, history, _, undone, _, redone = ran.replies
    assert (ran.code, undone, redone, end != start) == (0, start, end, True)
    assert start == cli("deal", game, "--seed", 4, "--as-position").out.strip()
    (tmp_path / "start.txt").write_text(start)
    moves = history.removeprefix("moves: ")
    judged = cli("judge", game, "--position", tmp_path / "start.txt", "--moves", moves, "--json").json
    assert (len(judged["moves"]), judged["position"]) == (12, end)


def test_refusals_lists_chance_and_the_end(play, tmp_path):
    (tmp_path / "at.txt").write_text("hand 0: 5 K K; hand 1: 6 7")
    typed = "pass, 5\nmoves k\n#99\nshuffle\nK K, pass, 5  # wins\nundo, next\n"
    typed += "shuffle\nrandom 999\nrandom\nquit\n5"
    ran = play(typed, "teech", "--position", tmp_path / "at.txt", "--seed", 1)
    refused, listed, no_such, no_shuffle, won, again, dealt, ended, over, _ = ran.replies
    assert re.fullmatch(r"1\. Illegal: 0 pass: the leader must play\.\s+lead\.first  .*", refused, re.DOTALL)
    assert ("Legal" in refused, re.findall(r"#\d  (.*)", listed)) == (False, ["0 set: K", "0 set: K K"])
    assert (no_such[:9], no_shuffle) == ("Not done:", "Not done: no shuffle is due.")
    assert ("seat 0 wins the hand  +1" in won, "type shuffle, or deal" in won) == (True, True)
    assert again.endswith(won[won.index(" 3. ") :])
    assert (dealt.startswith("4. Legal: deal"), ended.endswith("wins the game.")) == (True, True)
    assert over == "Not done: nobody has a move."


def test_a_number_picks_from_the_list_and_a_new_move_forgets_the_old(play):
    listed, picked, _, _, nothing = play("moves\n#3\nundo\n#1\nnext", "teech", "--seed", 1).replies
    assert f"Legal: {re.search('#3  (.*)', listed)[1]}  (" in picked
    assert nothing.startswith("Not done: no move was taken back")


def test_a_record(play):
    ran = play("next 99", "teech", "--record", RECORDS / "teech.json")
    assert ran.out.count("Legal") == len(json.loads((RECORDS / "teech.json").read_text())["moves"])
    assert "a record of 'teech', not of tichu" in play("", "tichu", "--record", RECORDS / "teech.json").err
    assert "leave out --players" in play("", "teech", "--record", RECORDS / "teech.json", "--players", 2).err


def test_a_games_own_words_and_faults(play, game):
    more = "_apply = apply\ndef moves(state):\n    return ['undo', 'boom', 'quit']\n"
    more += "def apply(state, move):\n    return 1 / 0 if move == 'boom' else state"
    moved, crashed, undone, stayed, _ = play("undo\nboom\n/undo\nquit\n/quit\nundo", game(more=more)).replies
    assert (moved[:17], undone[:16], stayed[:17]) == (
        "1. Legal: 0 undo\n",
        "Took back 0 undo",
        "1. Legal: 0 quit\n",
    )
    assert re.match(r"Not done: follow\.py, line \d+: ZeroDivisionError", crashed)


def test_any_bytes_stay_text(play):
    ran = play(b"\xff\x00\n\x1b[2J\nundo x\n" + b"5" * 30_000, "teech")
    assert (ran.code, "\x1b" in ran.out, [reply[:9] for reply in ran.replies]) == (
        0,
        False,
        ["Not done:"] * 4,
    )


@pytest.mark.parametrize(("ending", "code"), [("Ctrl-D", 0), ("Ctrl-C", 130)])
def test_on_a_terminal_it_ends_cleanly(ending, code):
    ours, theirs = pty.openpty()
    with subprocess.Popen(
        [sys.executable, "-m", "cardproof", "play", "teech"],
        stdin=theirs,
        stdout=theirs,
        stderr=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.default_int_handler),
    ) as process:
        os.close(theirs)
        shown = b""
        while b"> " not in shown:
            shown += os.read(ours, 4096)
        while process.poll() is None:  # readline can miss a signal that comes with its prompt
            os.write(ours, b"\x04") if ending == "Ctrl-D" else process.send_signal(signal.SIGINT)
            with suppress(subprocess.TimeoutExpired):
                process.wait(3)
        assert (process.communicate()[1], process.returncode) == (b"", code)
    os.close(ours)


@pytest.mark.parametrize("against", [(), ("--policy", "random")], ids=["alone", "against a policy"])
def test_a_files_scores_are_told_at_the_end_and_not_before(play, game, against):
    file = game(more="def scores(state):\n    return [2.5 - 3.5 * seat for seat in range(Rules().players)]")
    before, _, last = play("random 999", file, "--seed", 1, *against).out.rpartition(" the game. ")
    assert last.startswith("Scores: seat 0 has 2.5, seat 1 has -1")
    assert "Scores:" not in before
    assert "Scores:" not in play("random 999", game(), "--seed", 1, *against).out
