"""Help, completion, colour, Ctrl-C and closed pipes."""

import os
import pty
import re
import shlex
import signal
import subprocess
import sys
from contextlib import suppress
from importlib.metadata import version

import pytest

from cardproof.cli import run
from tests.cli.parsing import TOP, parse
from tests.tables import ROOT

CARDPROOF = [sys.executable, "-m", "cardproof"]


def commands(command=TOP, path=()):
    yield path
    for name, inner in getattr(command, "commands", {}).items():
        yield from commands(inner, (*path, name))


@pytest.mark.parametrize("path", list(commands()), ids=" ".join)
def test_each_help_has_an_example_that_parses(cli, path):
    [example] = re.findall(r"Example: (cardproof .*?)\n\n", cli(*path, "--help").out, re.DOTALL)
    words = shlex.split(example)[1:]
    assert words[: len(path)] == list(path) or path[-1].endswith(".py")
    assert parse(words).params


def test_version(cli):
    assert cli("--version").out == f"cardproof {version('cardproof')}\n"


@pytest.mark.parametrize(
    ("typed", "offered"),
    [
        ("rep", ["replay", "report"]),
        ("moves t", ["tichu", "tower-siege", "teech"]),
        ("study to", ["tower-siege"]),
        ("ask teech.two", ["teech.two-readings"]),
        ("replay --ht", ["--html"]),
    ],
)
def test_completion(capsys, monkeypatch, typed, offered):
    monkeypatch.setenv("_CARDPROOF_COMPLETE", "complete_bash")
    monkeypatch.setenv("COMP_WORDS", f"cardproof {typed}")
    monkeypatch.setenv("COMP_CWORD", str(len(typed.split())))
    with pytest.raises(SystemExit):
        run([])
    assert capsys.readouterr().out.split() == offered


@pytest.mark.parametrize("no_colour", ["", "1"])
def test_no_color(no_colour):
    ours, theirs = pty.openpty()
    environment = {**os.environ, "TERM": "xterm-256color", "NO_COLOR": no_colour}
    command = [*CARDPROOF, "ask", "teech.fewest-plays", "--timeout", "0.3"]
    with subprocess.Popen(command, stdout=theirs, stderr=theirs, env=environment):
        os.close(theirs)
        shown = b""
        with suppress(OSError):  # the terminal closes with the command
            while more := os.read(ours, 4096):
                shown += more
    os.close(ours)
    assert b"asking Z3" in shown
    assert bool(re.search(rb"\x1b\[3\d[;m]", shown)) == (not no_colour)


def test_a_closed_pipe_ends_it_quietly():
    reader, writer = os.pipe()
    os.close(reader)
    ended = subprocess.run([*CARDPROOF, "ask"], stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert (ended.returncode, ended.stderr) == (-signal.SIGPIPE, b"")


def test_ctrl_c_ends_it_quietly():
    with subprocess.Popen(
        [*CARDPROOF, "prove", "tichu.switch", "--jobs", "1"],
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        start_new_session=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.default_int_handler),
        cwd=ROOT,
    ) as process:
        process.stdout.readline()  # the next theorem's process is now starting
        os.killpg(process.pid, signal.SIGINT)
        assert (process.communicate()[1], process.returncode) == (b"", 130)
