"""Each way to misbehave gets its own message, and leaves no process behind."""

import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cardproof.conform import check
from cardproof.games import ENTRIES, GAMES
from cardproof.tools.conform.conformance import fullest
from cardproof.tools.conform.connections import ObjectConnection
from cardproof.tools.conform.levels import examine
from cardproof.tools.conform.protocol import LEVELS, Move
from cardproof.tools.conform.schedule import cases_of

UNRULY = Path(__file__).with_name("unruly.py")
PATIENCE = 0.7


def command(how, folder):
    return [sys.executable, "-I", "-S", str(UNRULY), how, str(folder / "pids"), str(PATIENCE)]


def pids(folder):
    return (folder / "pids").read_text().split()


def assert_all_ended(folder):
    def running():
        listed = subprocess.run(
            ["ps", "-o", "stat=", "-p", ",".join(pids(folder))], capture_output=True, text=True
        )
        return [state for state in listed.stdout.split() if not state.startswith("Z")]

    deadline = time.monotonic() + 10
    while running() and time.monotonic() < deadline:
        time.sleep(0.05)
    assert running() == []


@pytest.fixture
def run(cli, tmp_path):
    def judged(how, *flags):
        ran = cli(
            "conform", "teech", "--examples", 1, "--timeout", PATIENCE, *flags, "--", *command(how, tmp_path)
        )
        assert_all_ended(tmp_path)
        return ran

    return judged


@pytest.mark.parametrize(
    ("how", "rule", "words"),
    [
        ("has a child", "engine.hung", "it hangs"),
        ("unflushed", "engine.unflushed", "never flushed"),
        ("never reads", "engine.not-reading", "never read the request"),
        ("late", "engine.late", "answered late"),
        ("wrong id", "engine.wrong-id", "the wrong id"),
        ("banner", "engine.noise", "a banner"),
        ("endless line", "engine.endless-line", "endless line"),
        ("dies in mid-line", "engine.died", "exited with code 7 in mid-line"),
        ("malformed", "engine.malformed", "Expected `bool`, got `str` - at `$.legal`"),
    ],
)
def test_the_message_says_which(run, tmp_path, monkeypatch, how, rule, words):
    monkeypatch.setattr("cardproof.tools.conform.runner.RESTARTS_IN_A_ROW", 1)
    monkeypatch.setattr("cardproof.tools.conform.follow_up.MOST_RESTARTS", 2)
    ran = run(how, "--json")
    [failure] = ran.json["failures"]
    assert (ran.code, ran.json["ok"], ran.json["checked"], failure["rule"]) == (2, False, 0, rule)
    assert words in failure["message"]
    assert len(pids(tmp_path)) <= 1 + 3 * 2  # for shrinking, fitting and hints


def test_what_an_engine_prints_cannot_steer_the_terminal(run):
    assert "\x1b" not in run("banner").out


def test_a_death_shows_the_end_of_standard_error(run, monkeypatch):
    monkeypatch.setattr("cardproof.tools.conform.follow_up.MOST_RESTARTS", 0)
    assert "| out of cards" in run("dies in mid-line").out


def test_standard_error_and_line_ends_change_no_verdict(run):
    quiet, loud, windows = (run(how, "--json").json for how in ("quiet", "floods", "windows"))
    assert quiet["levels"] == loud["levels"] == windows["levels"]
    assert quiet["levels"]["judge"]["passed"] > 0
    assert (quiet["notes"], "floods standard error" in loud["notes"][0]) == ([], True)


@pytest.mark.parametrize(("number", "jobs"), [(signal.SIGINT, 1), (signal.SIGTERM, 2)])
def test_an_interrupted_run_leaves_no_process(tmp_path, number, jobs):
    arguments = [
        "conform",
        "teech",
        "--examples",
        "1",
        "--timeout",
        "50",
        f"--jobs={jobs}",
        "--",
        *command("has a child", tmp_path),
    ]
    restore = lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)  # noqa: E731
    with subprocess.Popen(
        [sys.executable, "-m", "cardproof", *arguments], stderr=subprocess.PIPE, preexec_fn=restore
    ) as run:
        while run.poll() is None and not ((tmp_path / "pids").exists() and len(pids(tmp_path)) >= 2 * jobs):
            time.sleep(0.05)
        run.send_signal(number)
        assert b"Traceback" not in run.stderr.read()
    assert run.returncode != 0
    assert_all_ended(tmp_path)


def test_no_shell_runs_the_command(cli, tmp_path):
    ran = cli("conform", "teech", "--", f"touch {tmp_path}/made")
    assert (ran.code, "no shell is used" in ran.err, list(tmp_path.iterdir())) == (2, True, [])


def test_a_crash_is_never_a_refusal():
    class Crashing:
        def judge(self, request):
            raise KeyError("no such card")

    report = check("teech", Crashing(), examples=1)
    assert (report.checked, [failure.rule for failure in report.failures]) == (0, ["engine.error"])
    assert "KeyError: 'no such card' (test_bad_engines.py, line" in str(report)


WORDS = st.sampled_from(
    ["5j", "PHX", "2", "pass", "set", "bomb", "attack", "0 end", "PHX=9", "", "take", "deal"]
)
KEYS = st.sampled_from(
    [*Move.__struct_fields__, "turn", "hands", "table", "calls", "tricks", "out", "scores"]
)
VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=4) | WORDS,
    lambda inner: st.lists(inner, max_size=4) | st.dictionaries(KEYS, inner, max_size=4),
    max_leaves=8,
)


@settings(max_examples=50)
@given(
    st.sampled_from(["tichu", "teech", "tower-siege"]),
    st.sampled_from(LEVELS),
    st.dictionaries(KEYS, VALUES, max_size=3),
    VALUES,
)
def test_any_reply_gets_a_report(game, level, fields, value):

    reply = {"readings": [{"kind": "set", **fields}], "moves": [fields, value], "legal": True, "over": False}
    reply |= {"state": {"turn": 0, **fields}, "scores": fields.get("scores")}
    engine = type(
        "Engine", (), dict.fromkeys(["name", "judge", "list", "start", "move", "score"], lambda *_: reply)
    )
    conformance = fullest(ENTRIES[game].conformance, GAMES[game], GAMES[game].rules())
    if level in conformance.levels:
        case, *_ = cases_of(
            ENTRIES[game].conformance, conformance.game, conformance.rules, level, 0, 1
        ).values()
        connection = ObjectConnection(engine())
        for finding in examine(conformance, connection, case):
            assert conformance.cases.suspects(finding)
            assert finding.message
