"""Progress, jobs, a budget of time, and runs that are cut short. No test reads a real clock."""

import shlex
import sys
from itertools import count

import pytest

from cardproof.conform import check
from cardproof.games import ENTRIES, GAMES
from cardproof.tools.conform import diagnosis, follow_up, runner, schedule
from cardproof.tools.conform.connections import ObjectConnection
from cardproof.tools.conform.errors import EngineError, ErrorKind
from cardproof.tools.conform.plan import Plan
from cardproof_spec.errors import BadInput
from tests.tools.conform.planting import planted, teech_with

LENIENT = """
import json, os, sys
for line in sys.stdin:
    request = json.loads(line)
    hello = request["op"] == "hello"
    if hello:
        open(sys.argv[1], "a").write(f"{os.getpid()}\\n")
    reply = {"protocol": 1, "levels": ["judge"]} if hello else {"legal": True}
    print(json.dumps({"id": request["id"], **reply}), flush=True)
"""


@pytest.fixture
def ticking(monkeypatch):
    """A millisecond passes each time that the clock is read."""
    ticks = count()
    for module in (runner, schedule, diagnosis, follow_up):
        monkeypatch.setattr(module, "monotonic", lambda: next(ticks) / 1000)


@pytest.fixture
def lenient(tmp_path):
    return [sys.executable, "-I", "-S", "-c", LENIENT, str(tmp_path / "pids")]


def test_progress_counts_cases_and_failures(ticking):
    told = []
    plan = Plan(GAMES["tichu"], ENTRIES["tichu"].conformance, levels=["name"], examples=6)
    report = runner.run(plan, ObjectConnection(planted("len(ranks) >= 5", "len(ranks) >= 6")), told.append)
    counts = [text for text in told if f"of {report.checked} cases" in text]
    assert len(set(counts)) > 2
    assert not counts[-1].endswith(", 0 failed so far")
    assert any(text.startswith("Shrinking") for text in told)


def test_jobs_give_the_report_of_one_job(tmp_path):
    engine = teech_with(tmp_path, "combo.rank > table.rank", "combo.rank >= table.rank")
    one, three = (check("teech", engine, examples=2, jobs=jobs, timeout=60).to_json() for jobs in (1, 3))
    assert one == three
    assert one["failures"]


def test_each_job_has_a_process(cli, tmp_path, lenient):
    assert cli("conform", "teech", "--examples", 1, "--jobs", 3, "--timeout", 60, "--", *lenient).code == 1
    assert len(set((tmp_path / "pids").read_text().split())) == 3
    with pytest.raises(BadInput, match="runs as a command"):
        check("tichu", planted(), jobs=2)


def test_a_short_time_goes_to_every_level_and_is_said_to_be_short(ticking):
    report = check("tichu", planted(), time=0.7)
    assert all(tally.passed for tally in report.levels.values())
    assert (report.ok, report.whole) == (True, False)
    assert "The run was cut short: time ran out" in " ".join(str(report).split())


def test_time_enough_gives_the_cases_of_a_plain_run(ticking):
    plain, timed = (
        check("tichu", planted(), levels=["name", "score"], examples=3, time=time) for time in (None, 1000)
    )
    assert (timed.verdicts, timed.cut_short) == (plain.verdicts, None)


def test_time_to_spare_goes_to_more_cases_which_can_be_run_again(ticking, cli, tmp_path):
    engine = teech_with(tmp_path, ">= 3 }", "> 3 }")
    ran = cli("conform", "teech", "--level", "score", "--time", 3, "--timeout", 60, "--json", "--", *engine)
    assert (ran.json["cut_short"], ran.json["checked"] > 150) == (None, True)
    again = shlex.split(ran.json["failures"][0]["reproduce"])[1:]
    again[again.index("--case") + 1] = ran.json["failures"][0]["cases"][-1]
    assert "--examples" in again
    assert cli(*again).code == 1


def test_a_run_that_is_cut_short_writes_no_known_file(ticking, cli, tmp_path, lenient):
    known = tmp_path / "known.txt"
    ran = cli(
        "conform", "teech", "--time", 0.3, "--timeout", 60, "--write-known", known, "--json", "--", *lenient
    )
    assert (ran.code, known.exists(), "time ran out" in ran.json["cut_short"]) == (1, False, True)
    assert any("was not written" in note for note in ran.json["notes"])


class Slow(ObjectConnection):
    def __init__(self, is_slow):
        super().__init__(planted())
        self.is_slow, self.asked = is_slow, count()

    def _exchange(self, line, is_hello):
        if not is_hello and self.is_slow(next(self.asked)):
            raise EngineError(ErrorKind.LATE, "it answered late")
        return super()._exchange(line, is_hello)


def slowed(is_slow):
    return runner.run(
        Plan(GAMES["tichu"], ENTRIES["tichu"].conformance, levels=["name", "score"], examples=3),
        Slow(is_slow),
    )


def test_a_few_slow_replies_do_not_end_a_run():
    report = slowed(lambda number: number in (0, 1, 2, 30, 31, 200))
    assert [(tally.unanswered, tally.not_run) for tally in report.levels.values()] == [(6, 0), (0, 0)]
    assert (report.cut_short, [failure.rule for failure in report.failures]) == (None, ["engine.late"])


def test_many_slow_replies_end_only_their_family():
    report = slowed(lambda number: 5 <= number < 5 + runner.RESTARTS_IN_A_ROW)
    name, score = report.levels.values()
    assert (name.not_run > 0, name.passed > 100, score.not_run, report.ok) == (True, True, 0, False)
    assert "restarted too often" in report.cut_short


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        (["--time", "0"], "time is above 0"),
        (["--time", "nan"], "time is above 0"),
        (["--jobs", "0"], "jobs is from 1"),
        (["--time", "5", "--case", "list-0123456789"], "not both"),
    ],
)
def test_bad_pace(cli, flags, words):
    ran = cli("conform", "teech", *flags, "--", "true")
    assert (ran.code, words in ran.err) == (2, True)
