"""What a run says it covered: for a time, to exhaustion, and resumed."""

from dataclasses import replace
from itertools import count

import pytest

from cardproof.core.parts import Check
from cardproof.core.violations import Fault
from cardproof.games import ENTRIES, GAMES
from cardproof.tools.verify import runner
from cardproof.tools.verify.properties import properties_of
from tests.tables import bare_entry, with_engine
from tests.tools.verify import faulty


@pytest.fixture
def verify(cli, monkeypatch, tmp_path):
    """Of Teech with only these checks, on a clock that moves a second with each job."""

    def run(checks, *flags):
        monkeypatch.setitem(ENTRIES, "teech", replace(ENTRIES["teech"], checks=lambda: checks))
        monkeypatch.setattr(runner, "properties_of", lambda game: [])
        monkeypatch.setattr(runner, "monotonic", count(1).__next__)
        ran = cli("verify", "teech", "--jobs", 1, "--failures", tmp_path, "--json", *flags)
        return ran, {part["name"]: (part["method"], part.get("amount")) for part in ran.json["covered"]}

    return run


def noting(done, name, jobs, **options):
    return Check(name, "holds", "case", lambda number, rng: done.append(number) or 10, jobs, **options)


def test_each_part_says_how_it_was_covered(verify):
    checks = [
        noting([], "some", 4),
        noting([], "all", 3, is_exhaustive=True),
        noting([], "long", 3, is_exhaustive=True, is_slow=True),
        noting([], "absent", 3, lacks="it needs a library"),
    ]
    _, covered = verify(checks, "--examples", 199)
    assert {name: how for name, how in covered.items() if how[0] != "proved"} == {
        "teech.some": ("sampled", 40),
        "teech.all": ("exhausted", 30),
        "teech.long": ("not run", 0),
        "teech.absent": ("not run", 0),
    }
    assert covered["teech.kernels"] == ("proved", None)
    assert verify(checks, "--examples", 100)[1]["teech.all"] == ("sampled", 20)


def test_a_time_is_used_up_and_shared_out(verify):
    ran, covered = verify([noting([], "one", 1), noting([], "three", 3)], "--time", 400)
    assert (ran.code, covered["teech.one"], covered["teech.three"]) == (
        0,
        ("sampled", 1000),
        ("sampled", 3000),
    )


def test_an_exhaustive_run_that_is_cut_short_says_so_and_resumes(verify, tmp_path):
    done, flags = [], ("--exhaustive", "--examples", 1, "--checkpoint", tmp_path / "kept")
    checks = [noting(done, "long", 9, is_exhaustive=True, is_slow=True)]
    ran, covered = verify(checks, *flags, "--time", 4)
    assert (ran.code, ran.json["ok"], covered["teech.long"]) == (4, False, ("sampled", 40))
    ran, covered = verify(checks, *flags)
    assert (ran.code, covered["teech.long"], done) == (0, ("exhausted", 90), [*range(9)])


def test_a_job_that_failed_is_done_again(verify, tmp_path):
    def run(number, rng):
        if number == 2:
            raise Fault("list", None, "wrong")
        return 1

    checks = [Check("long", "holds", "case", run, 4, is_exhaustive=True, is_slow=True)]
    for _ in range(2):
        ran, covered = verify(checks, "--exhaustive", "--examples", 1, "--checkpoint", tmp_path / "kept")
        assert (ran.code, covered["teech.long"][0]) == (1, "failed")


@pytest.mark.parametrize(
    "flags", [("--time", 0), ("--time", "nan"), ("--time", 5, "--examples", 5), ("--checkpoint", "x")]
)
def test_flags_that_mean_nothing_are_refused(cli, flags):
    assert cli("verify", "teech", *flags).code == 2


def test_one_fault_is_printed_once_without_what_does_not_matter(cli, tmp_path, monkeypatch):
    monkeypatch.setitem(
        ENTRIES, "tichu", bare_entry(with_engine(GAMES["tichu"], faulty.DogGoesToTheNextSeat))
    )
    ran = cli("verify", "tichu", "--examples", 10, "--seed", 1, "--failures", tmp_path, "--json")
    [failure] = (failure for failure in ran.json["failures"] if failure["rule"] == "dog.lead")
    assert failure["also_in"]
    assert not {"gifts", "scores", "call"} & {
        line.split()[0].strip(":") for line in failure["record"]["position"]
    }


@pytest.mark.parametrize("entry", ENTRIES.values(), ids=ENTRIES)
def test_no_two_parts_share_a_name(entry):
    names = [prop.name.partition(".")[2] for prop in properties_of(entry.game)]
    names += [check.name for check in entry.checks()]
    assert len(set(names)) == len(names)


def test_the_summary_is_short_and_tells_properties_from_other_checks(cli, monkeypatch):
    checks = [noting([], "some", 4), noting([], "long", 3, is_exhaustive=True, is_slow=True)]
    monkeypatch.setitem(ENTRIES, "teech", replace(ENTRIES["teech"], checks=lambda: checks))
    _, _, game, properties, *rest = cli("verify", "teech", "--examples", 1).out.splitlines()
    assert game == "teech: no fault found"
    assert properties.startswith(f"  Hypothesis properties: {len(properties_of(GAMES['teech']))}, on ")
    assert rest[:2] == ["  Bulk checks: 1, on 10 cases: some", "  Not run: long (it needs --exhaustive)"]
    rows = [
        line.split()[:3] for line in cli("verify", "teech", "--examples", 1, "--verbose").out.splitlines()
    ]
    assert ["sampled", "property", "teech.transitive"] in rows
    assert ["sampled", "check", "teech.some"] in rows
