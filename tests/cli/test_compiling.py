"""With an empty cache: the notice appears, and compiling counts against no time limit."""

import os
import pty
import subprocess
import sys
from contextlib import suppress
from functools import partial
from select import select

import pytest

from cardproof.tools.bench.timer import clocked
from cardproof.workers import Workers
from cardproof_engine import cache
from cardproof_proofs import deadline
from cardproof_proofs.answers import Answer
from cardproof_proofs.questions import NamedQuestion

CARDPROOF = [sys.executable, "-m", "cardproof"]


def on_a_terminal(command):
    ours, theirs = pty.openpty()
    with subprocess.Popen(command, stdout=theirs, stderr=theirs):
        os.close(theirs)
        shown = b""
        with suppress(OSError):  # the terminal closes with the command
            while more := os.read(ours, 4096):
                shown += more
    os.close(ours)
    return shown


def test_the_notice_appears_once_and_only_if_something_compiles(tmp_path, monkeypatch):
    monkeypatch.setenv("CARDPROOF_CACHE_DIR", str(tmp_path))
    command = [*CARDPROOF, "moves", "teech", "--hand", "5 5", "--using", "engine"]
    assert [on_a_terminal(command).count(b"Compiling the engine") for _ in range(2)] == [1, 0]


def test_a_worker_tells_the_command_that_it_compiles(monkeypatch):
    reader, writer = os.pipe()
    monkeypatch.setattr(cache, "listeners", [lambda is_compiling: os.write(writer, b"%d" % is_compiling)])
    list(Workers(2).in_order([partial(cache.announce, True)] * 2))
    assert select([reader], [], [], 60)[0]
    assert os.read(reader, 1) == b"1"


def compiles_then_answers(rules):
    cache.announce(True)
    cache.announce(False)
    return Answer("yes", "proof", "", ())


def test_the_deadline_of_a_question_stands_still_while_it_compiles(monkeypatch):
    now = [0]
    monkeypatch.setattr(deadline, "monotonic", lambda: now[0])
    monkeypatch.setattr(cache, "listeners", [lambda is_compiling: now.append(now.pop() + 99 * is_compiling)])
    question = NamedQuestion("teech.slow", "", compiles_then_answers)
    assert (deadline.ask(question, None, 1).answer, now) == ("yes", [99])


def test_bench_does_not_time_the_first_call():
    calls = []
    assert clocked(calls.append, lambda: 99 * bool(calls))(1) == 0


TICHU = "hand 0: 5j 9s\nhand 1: 8s Tp\nhand 2: 3j Qs\nhand 3: 6t Aj"
TEECH = "hand 0: 5 5 9\nhand 1: ? ?\nplayed: 2 2 2 2 X X"
CHANCE = """
from cardproof.questions import Chance, ever
from cardproof.questions.tichu import anyone
question = Chance("A bomb?", ever(anyone.bombs))
"""
WATCHED = """
import importlib, sys
from cardproof.cli import run
from cardproof_engine import cache
module, clock, events = importlib.import_module(sys.argv[1]), sys.argv[2], []
read = getattr(module, clock)
setattr(module, clock, lambda: events.append("clock") or read())
has = cache.Store.has  # a kernel that is looked up might have had to compile
cache.Store.has = lambda *given: events.append("kernel") or has(*given)
assert run(sys.argv[3:]) == 0
assert "kernel" in events and "kernel" not in events[events.index("clock") :]
"""


@pytest.mark.slow
@pytest.mark.parametrize(
    ("clock", "command", "text"),
    [
        ("cli.solve.tichu monotonic", "solve tichu --position given.txt", TICHU),
        (
            "tools.solve.move_ranks monotonic",
            "solve tichu --position given.txt --seen-by 0",
            TICHU,
        ),
        (
            "tools.solve.move_ranks monotonic",
            "solve teech --position given.txt --seen-by 0",
            TEECH,
        ),
        ("cli.perft perf_counter", "perft teech --depth 2", ""),
        ("tools.ask.chances monotonic", "ask given.py --timeout 3", CHANCE),
    ],
    ids=["solve", "tichu redeals", "teech redeals", "perft", "ask"],
)
def test_no_kernel_is_first_used_after_a_clock_starts(tmp_path, clock, command, text):
    for name in ("given.txt", "given.py"):
        (tmp_path / name).write_text(text)
    arguments = f"cardproof.{clock} {command}".split()
    subprocess.run([sys.executable, "-c", WATCHED, *arguments], cwd=tmp_path, check=True)


USERS_TEST = """
from hypothesis import given, strategies
from cardproof.teech import Board
from cardproof_engine import cache

@given(strategies.just(1))
def test_it(seed):
    cache.Store.has = None
    assert Board(seed=seed).legal_moves
"""


def test_no_kernel_is_first_used_within_the_deadline_of_a_users_property(tmp_path):
    (tmp_path / "test_it.py").write_text(USERS_TEST)
    subprocess.run([sys.executable, "-m", "pytest", "-q"], cwd=tmp_path, check=True)
