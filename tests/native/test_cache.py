"""Machine code on disk."""

import os
import subprocess
import sys

import pytest

from cardproof.native import cache as native_cache
from cardproof_engine import cache


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.setattr(cache, "folder", lambda: tmp_path)
    return tmp_path


def stored(folder):
    return {file: file.stat().st_mtime_ns for file in folder.rglob("?" * 64)}


@pytest.mark.slow
def test_a_second_process_reuses_the_code_unless_the_game_has_changed(game, tmp_path):
    def study(file, seed):
        environment = os.environ | {"CARDPROOF_CACHE_DIR": str(tmp_path / "cache"), "PYTHONHASHSEED": seed}
        command = [sys.executable, "-m", "cardproof", "study", file, "--deals", "50", "--jobs", "1"]
        out = subprocess.run(command, env=environment, capture_output=True, text=True, check=True).stdout
        return out, stored(tmp_path / "cache")

    first = study(game(more="MEASURES = {'length': lambda state: 1}"), "1")
    assert len(first[1]) == 1
    assert study(game(more="MEASURES = {'length': lambda state: 1}"), "2") == first
    out, files = study(game(more="MEASURES = {'length': lambda state: 7}"), "1")
    assert (out != first[0], len(files)) == (True, 2)


def test_damaged_code_is_made_again(folder):
    native_cache.cached_code(name := "a" * 64, lambda: b"code")
    assert native_cache.cached_code(name, lambda: b"other") == b"code"
    [file] = stored(folder)
    file.write_bytes(file.read_bytes()[:-1])
    assert native_cache.cached_code(name, lambda: b"again") == b"again"


def test_old_programs_are_removed(folder, monkeypatch):
    monkeypatch.setattr(native_cache, "_PROGRAMS", 8)
    for number in range(30):
        native_cache.cached_code(f"{number:064}", lambda: b"code")
    assert 4 <= len(stored(folder)) <= 8
