"""A real Dask scheduler and its workers, on loopback."""

import json
import os
import shutil
import socket
import subprocess
import sys
import threading
import time
import zipfile
from contextlib import ExitStack, suppress

import pytest
from distributed import Client

from cardproof.workers.build import build
from tests.tables import ROOT

STUDY = ["study", "tower-siege", "--variant", "original", "--players", "4", "--json"]
PATIENCE = 300  # seconds, for a process to start on a busy machine


def free_address():
    with socket.create_server(("127.0.0.1", 0)) as server:
        return f"tcp://127.0.0.1:{server.getsockname()[1]}"


class Cluster(ExitStack):
    def __init__(self, folder):
        super().__init__()
        self.folder, self.log = folder, self.enter_context((folder / "cluster.log").open("a"))
        # It picks its own port: one that was free a moment ago may be taken by the time that it starts.
        options = ["--host", "127.0.0.1", "--port", "0", "--scheduler-file", folder / "scheduler.json"]
        self.scheduler = self._start(
            "scheduler", *options, "--no-dashboard", "--dashboard-address", "127.0.0.1:0"
        )
        self.address = self._announced_address()
        self.client = self.enter_context(Client(self.address, timeout=PATIENCE, set_as_default=False))

    def _announced_address(self):
        deadline = time.monotonic() + PATIENCE
        while self.scheduler.poll() is None and time.monotonic() < deadline:
            with suppress(FileNotFoundError, json.JSONDecodeError):
                return json.loads((self.folder / "scheduler.json").read_text())["address"]
            time.sleep(0.1)
        self.close()
        pytest.fail(f"the scheduler did not start:\n{(self.folder / 'cluster.log').read_text()}")

    def _start(self, role, *options, **environment):
        command = [sys.executable, "-m", f"distributed.cli.dask_{role}", *options]
        process = subprocess.Popen(command, cwd=self.folder, env=os.environ | environment, stderr=self.log)
        self.enter_context(process)
        self.callback(process.kill)
        return process

    def add_workers(self, count, **environment):
        options = ["--host", "127.0.0.1", "--nthreads", "1", "--no-nanny", "--no-dashboard"]
        options += ["--dashboard-address", "127.0.0.1:0", "--local-directory", self.folder]
        wanted = len(self.client.nthreads()) + count
        workers = [self._start("worker", self.address, *options, **environment) for _ in range(count)]
        self.client.wait_for_workers(wanted, timeout=PATIENCE)
        return workers

    def kill_when_busy(self, process):
        """Returns a list that gets the number of pieces under way on the least busy worker at the kill."""
        lost = []

        def watch():
            while not (busy := min(map(len, self.client.processing().values()))):
                time.sleep(0.01)
            process.kill()
            lost.append(busy)

        threading.Thread(target=watch, daemon=True).start()
        return lost


@pytest.fixture
def cluster(tmp_path):
    with Cluster(tmp_path) as started:
        yield started


def without_times(report):
    return report | {"properties": [prop | {"seconds": 0} for prop in report["properties"]]}


@pytest.fixture
def logs(tmp_path, monkeypatch):
    """Sound, broken, foreign and oversized files, some in an archive, in several parcels."""
    monkeypatch.setattr("cardproof.tools.replay.jobs.JOB_BYTES", 5000)
    folder = shutil.copytree(ROOT / "examples/logs", tmp_path / "logs")
    text = (folder / "generated-1.tch").read_text()
    monkeypatch.setattr("cardproof.tools.replay.jobs.LARGEST_FILE", len(text) + 4000)
    (folder / "generated-2.tch").write_text(text.replace("Ergebnis: ", "Ergebnis: 1", 1) + "\n" * 9000)
    with zipfile.ZipFile(folder / "more.zip", "w") as archive:
        archive.writestr("broken.tch", text[:6000].replace("Ergebnis: ", "Ergebnis: 2", 1))
        archive.writestr("notes.txt", "no log")
    return folder


@pytest.mark.slow
def test_every_command_gives_the_one_process_result(cli, cluster, logs, monkeypatch):
    first, _ = cluster.add_workers(2)
    verify = ["verify", "teech", "--examples", 4, "--seed", 1, "--json"]
    assert without_times(cli(*verify, "--cluster", cluster.address).json) == without_times(cli(*verify).json)

    alone = cli("replay", logs, "--json").json
    assert (alone["problem_count"], alone["skipped_count"], alone["incomplete"]) == (2, 1, 1)
    assert cli("replay", logs, "--json", "--cluster", cluster.address).json == alone

    own = ["study", ROOT / "examples/bum_game.py", "--deals", 4, "--json"]
    assert cli(*own, "--cluster", cluster.address).json["rows"] == cli(*own, "--jobs", 1).json["rows"]

    lost = cluster.kill_when_busy(first)
    survived = cli(*STUDY, "--deals", 4000, "--cluster", cluster.address)
    assert (len(lost), len(cluster.client.nthreads())) == (1, 1)
    assert survived.json == cli(*STUDY, "--deals", 4000, "--jobs", 1).json


def test_local_processes_give_the_one_process_result(cli, logs):
    assert cli("replay", logs, "--json", "--jobs", 2).json == cli("replay", logs, "--json").json


def test_a_cluster_that_cannot_do_the_work_is_refused(cli, cluster, tmp_path, monkeypatch):
    def complaint():
        ran = cli(*STUDY, "--deals", 10**6, "--cluster", cluster.address, "--checkpoint", tmp_path / "kept")
        assert ran.code == 2
        return ran.json["error"]

    assert "has no workers" in complaint()

    other = shutil.copytree(ROOT / "spec/cardproof_spec", tmp_path / "other/cardproof_spec")
    (other / "tichu/house_rule.py").write_text("BOMBS = False\n")
    [worker] = cluster.add_workers(1, PYTHONPATH=str(other.parent))
    assert "cannot use the worker at tcp://127.0.0.1" in complaint()
    with monkeypatch.context() as patch:  # as if it had joined after the first check
        patch.setattr(Client, "run", lambda *arguments, **options: {})
        assert complaint().count("(sources ") == 2

    theirs = cluster.client.run(build)
    monkeypatch.setattr("cardproof.workers.cluster.build", lambda: next(iter(theirs.values())))
    monkeypatch.setattr("cardproof.workers.cluster.WORKERLESS_SECONDS", 0)
    cluster.kill_when_busy(worker)
    assert "lost all of its workers" in complaint()

    cluster.add_workers(1, PYTHONPATH=str(other.parent))
    cluster.kill_when_busy(cluster.scheduler)
    assert "lost the scheduler" in complaint()


@pytest.mark.parametrize(
    ("flags", "complaint"),
    [
        (["--cluster", "nonsense"], "like tcp://host:8786"),
        (["--cluster", ""], "like tcp://host:8786"),
        (["--cluster", "127.0.0.1:1", "--jobs", 2], "not both"),
    ],
)
@pytest.mark.parametrize("command", [STUDY, ["verify", "teech"], ["replay", ROOT / "examples/logs"]])
def test_bad_flags(cli, command, flags, complaint):
    ran = cli(*command, *flags)
    assert (ran.code, complaint in ran.err) == (2, True)


@pytest.mark.parametrize("command", ["verify", "study tichu", "study teech", "study tower-siege"])
def test_an_unreachable_scheduler(cli, monkeypatch, command):
    monkeypatch.setattr("cardproof.workers.cluster.CONNECT_SECONDS", 0.3)
    monkeypatch.setattr("cardproof_engine.jit.compile_imported", lambda: pytest.fail("it compiles first"))
    ran = cli(*command.split(), "--cluster", address := free_address())
    assert (ran.code, ran.err.count("\n")) == (2, 1)
    assert ran.err.startswith(f"cardproof: cannot reach a Dask scheduler at {address}: ")


def test_a_missing_extra_names_its_command(cli, monkeypatch):
    monkeypatch.setattr("cardproof.base.extras.find_spec", lambda module: None)
    said = cli(*STUDY, "--cluster", free_address()).err
    assert 'pip install ".[cluster]"' in said
    assert "pip install 'distributed>=" in said
