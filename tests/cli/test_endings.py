"""Full disks, and processes that are killed."""

import signal
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil
import pytest

CARDPROOF = [sys.executable, "-m", "cardproof"]
needs_a_full_disk = pytest.mark.skipif(not Path("/dev/full").exists(), reason="there is no /dev/full")


@needs_a_full_disk
@pytest.mark.parametrize("words", [["deal", "tichu"], ["--help"], ["deal", "chess", "--json"]])
def test_a_full_disk_on_standard_output(words):
    with open("/dev/full", "w") as full:
        ended = subprocess.run([*CARDPROOF, *words], stdout=full, stderr=subprocess.PIPE, text=True)
    message = "cardproof: cannot write to standard output: no space left on device\n"
    assert (ended.returncode, ended.stderr) == (2, message)


@needs_a_full_disk
def test_a_full_disk_on_standard_error_leaves_the_exit_code():
    with open("/dev/full", "w") as full:
        assert subprocess.run([*CARDPROOF, "deal", "chess"], stderr=full).returncode == 2


@contextmanager
def with_a_child(*words):
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen([*CARDPROOF, *words], **pipes) as command:
        try:
            while command.poll() is None:
                for child in psutil.Process(command.pid).children():
                    with suppress(psutil.NoSuchProcess):
                        is_at_work = "spawn_main" in "".join(child.cmdline()) and child.cpu_times().user > 0.3
                    if is_at_work:
                        yield command, child
                        return
                time.sleep(0.02)
        finally:
            command.kill()


def test_a_killed_worker_is_reported():
    game = Path(__file__).parents[2] / "examples/bum_game.py"
    with with_a_child("study", game, "--deals", "100000", "--jobs", "2") as (command, worker):
        assert int(Path(f"/proc/{command.pid}/status").read_text().split("SigIgn:")[1].split()[0], 16) & (
            1 << signal.SIGPIPE - 1
        )
        worker.kill()
        assert "a worker process was killed" in command.communicate()[1]
        assert command.returncode == 2


def test_a_killed_solver_leaves_the_answer_unknown():
    with with_a_child("ask", "tichu.win-on-a-lost-round") as (command, solver):
        solver.kill()
        assert "Unknown. Z3's process was killed" in command.communicate()[0]
        assert command.returncode == 4


@pytest.mark.parametrize("ending", [signal.SIGTERM, signal.SIGKILL])
def test_the_solver_ends_with_the_command(ending):
    with with_a_child("ask", "tichu.win-on-a-lost-round") as (command, solver):
        solver.suspend()  # so that it cannot end by finishing
        command.send_signal(ending)
        command.wait()
        solver.resume()
        with suppress(psutil.NoSuchProcess):
            while solver.status() != psutil.STATUS_ZOMBIE:
                assert solver.cpu_times().user < 2
                time.sleep(0.02)
