"""Long runs: the same result however they are cut up, stopped and resumed."""

import csv
import os
import resource
import signal
import subprocess
import sys
import time

import pytest

from cardproof.workers.checkpoint import open_checkpoint
from cardproof_spec.errors import BadInput

STUDY = ["study", "tower-siege", "--variant", "original", "--players", "4", "--json"]


def launch(*arguments, **options):
    command = [sys.executable, "-m", "cardproof", *STUDY, *map(str, arguments)]
    return subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True, **options)


def pieces(path):
    return path.read_bytes().count(b"\n") - 1 if path.exists() else 0


@pytest.mark.slow
def test_the_result_does_not_depend_on_the_jobs_but_on_the_seed(cli):
    one, two = (cli(*STUDY, "--deals", 1200, "--jobs", jobs).json for jobs in (1, 2))
    assert one == two
    assert one["rows"] != cli(*STUDY, "--deals", 1200, "--jobs", 1, "--seed", 1).json["rows"]
    [row] = one["rows"]
    assert row["dead"] + row["undecided"] + row["winnable"] == 1200
    for games in row["policies"].values():
        assert sum(games[end]["value"] for end in ("won", "stalled", "cut_off")) == pytest.approx(1)
        assert sum(games["wins"]) <= row["winnable"]


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGKILL])
@pytest.mark.slow
def test_a_stopped_run_resumes_and_leaves_no_process(cli, tmp_path, stop):
    path = tmp_path / "progress"
    run = launch(
        *("--deals", 10**6, "--jobs", 2, "--checkpoint", path),
        start_new_session=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # a background job ignores it
    )
    while pieces(path) < 2:
        assert run.poll() is None
        time.sleep(0.05)
    assert "still going" in cli(*STUDY, "--checkpoint", path).err
    os.killpg(run.pid, stop) if stop == signal.SIGINT else run.kill()
    assert "Traceback" not in run.communicate(timeout=60)[1]  # the pipes close only when every worker is gone

    kept, deals = path.read_bytes(), 500 * (pieces(path) + 2)
    resumed = cli(*STUDY, "--deals", deals, "--jobs", 1, "--checkpoint", path)
    assert resumed.json == cli(*STUDY, "--deals", deals, "--jobs", 1).json
    assert path.read_bytes().startswith(kept[: kept.rindex(b"\n")])
    lines = path.read_bytes().splitlines()
    assert len(set(lines)) == len(lines), "no piece was done twice"


def test_a_full_disk_loses_nothing(cli, tmp_path):
    def limit_files():
        resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000))

    arguments = ["--deals", 2000, "--jobs", 1, "--checkpoint", tmp_path / "progress"]
    run = launch(*arguments, preexec_fn=limit_files)
    assert ("the same command resumes" in run.communicate()[1], run.returncode) == (True, 2)
    assert 0 < pieces(tmp_path / "progress") < 4
    assert cli(*STUDY, *arguments).json == cli(*STUDY, *arguments[:4]).json
    assert pieces(tmp_path / "progress") == 4


@pytest.mark.parametrize(
    ("change", "complaint"),
    [
        (["--seed", 1], "its seed is 0, not 1"),
        (["--set", "ranks=12"], "its rules"),
        (["--nodes", 9], "its nodes"),
    ],
)
def test_a_checkpoint_of_another_study_is_refused_and_kept(cli, tmp_path, change, complaint):
    arguments = [*STUDY, "--deals", 10, "--checkpoint", tmp_path / "progress"]
    cli(*arguments)
    kept = (tmp_path / "progress").read_bytes()
    ran = cli(*arguments, *change)
    assert (ran.code, complaint in ran.err, (tmp_path / "progress").read_bytes()) == (2, True, kept)


def test_another_file_is_not_taken_for_a_checkpoint(cli, tmp_path):
    (tmp_path / "notes").write_text("my notes")
    ran = cli(*STUDY, "--checkpoint", tmp_path / "notes")
    assert (ran.code, (tmp_path / "notes").read_text()) == (2, "my notes")


def test_a_checkpoint_of_version_1_opens_wherever_it_was_cut(tmp_path):
    stored = b'{"format":"cardproof-checkpoint","version":1,"study":{"seed":0}}\n'
    stored += b'{"task":"t","start":0,"stop":5,"counts":{"deals":5}}\n'
    for cut in range(len(stored) + 1):
        (tmp_path / "progress").write_bytes(stored[:cut])
        with open_checkpoint(tmp_path / "progress", {"seed": 0}) as checkpoint:
            assert checkpoint.done == ({("t", 0, 5): {"deals": 5}} if cut == len(stored) else {})
            checkpoint.add(("t", 5, 9), {"deals": 4})
        with open_checkpoint(tmp_path / "progress", {"seed": 0}) as checkpoint:
            assert checkpoint.done["t", 5, 9] == {"deals": 4}


def test_csv_and_text_cover_every_variant(cli, tmp_path):
    ran = cli("study", "tower-siege", "--deals", 20, "--jobs", 1, "--output", tmp_path / "all.csv")
    with (tmp_path / "all.csv").open(newline="") as file:
        rows = list(csv.DictReader(file))
    assert (ran.code, len(rows), "Too close to call" in ran.out) == (0, 33, True)
    assert all(
        float(r["dead_share_low"]) <= float(r["dead_share"]) <= float(r["dead_share_high"]) for r in rows
    )


@pytest.mark.parametrize("output", ["result.txt", "nowhere/result.csv"])
def test_a_bad_output_is_refused_before_the_run(cli, tmp_path, output):
    assert cli(*STUDY, "--deals", 10**8, "--output", tmp_path / output).code == 2


def test_a_changed_variant_says_so(cli, tmp_path):
    flags = ["--variant", "original", "--players", 2, "--deals", 5, "--jobs", 1]
    outputs = ["--output", tmp_path / "rows.csv", "--html", tmp_path / "page.html"]
    ran = cli("study", "tower-siege", *flags, "--set", "hand_size=7", *outputs)
    for text in (ran.out, (tmp_path / "rows.csv").read_text(), (tmp_path / "page.html").read_text()):
        assert text.count("original") == text.count("original + hand_size=7") > 0
    assert cli(*STUDY, "--deals", 5, "--set", "hand_size=5").json["rows"][0]["variant"] == "original"


def test_the_lock_holds_through_a_link_and_leaves_nothing(tmp_path):
    (tmp_path / "link").symlink_to("progress")
    with (
        open_checkpoint(tmp_path / "progress", {}),
        pytest.raises(BadInput, match="still going"),
        open_checkpoint(tmp_path / "link", {}),
    ):
        pass
    assert sorted(path.name for path in tmp_path.iterdir()) == ["link", "progress"]
