"""Past each stated limit the command refuses, and names the limit."""

import json
import os
import tracemalloc
import zipfile

import pytest

from cardproof.base.files import DEEPEST, LONGEST_DOCUMENT
from cardproof.tools.replay import sources
from cardproof.workers import checkpoint
from cardproof_spec.text import LONGEST_TEXT
from tests.tables import ROOT

LOG = (ROOT / "examples/logs/generated-1.tch").read_text()
POSITION = "hand 0: 5\nhand 1: 6\n"


@pytest.fixture(autouse=True)
def _in_a_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def refusal(ran):
    assert (ran.code, ran.err.count("\n")) == (2, 1)
    assert len(ran.err) < 300
    return ran.err


def test_a_long_field(cli, tmp_path):
    (tmp_path / "at").write_text(POSITION + "table:".ljust(LONGEST_TEXT))
    (tmp_path / "past").write_text(POSITION + "table:".ljust(LONGEST_TEXT + 1))
    assert cli("moves", "teech", "--position", "at").code == 0
    assert "past: line 3: " in (said := refusal(cli("moves", "teech", "--position", "past")))
    assert "limit of 20,000 characters" in said


def test_a_long_document(cli, tmp_path):
    (tmp_path / "long").write_text(POSITION + "#" * LONGEST_DOCUMENT)
    assert "limit of 4,000,000 characters" in refusal(cli("moves", "teech", "--position", "long"))


def test_a_long_line_in_a_log(cli, tmp_path):
    (tmp_path / "log").write_text(LOG.replace("\n(1)", "\n(1)" + "x" * 10_000, 1))
    assert "limit of 10,000 characters" in cli("replay", "log", "--json").json["problems"][0]["message"]


@pytest.mark.parametrize("command", ["replay", "solve teech --record", "solve tower-siege --check"])
def test_deep_json(cli, tmp_path, command):
    (tmp_path / "deep.json").write_text('{"format": "cardproof-record", "moves": ' + "[" * 100_000)
    assert f"limit of {DEEPEST} levels" in refusal(cli(*command.split(), "deep.json"))


def test_brackets_in_a_string_are_no_nesting(cli, tmp_path):
    record = json.loads((ROOT / "tests/releases/0.1.0/records/teech.json").read_text())
    record["position"].append('# \\"' + "[" * 100)
    (tmp_path / "record.json").write_text(json.dumps(record))
    assert cli("replay", "record.json").code == 0


def test_deep_folders(cli, tmp_path):
    tmp_path.joinpath(*"a" * (DEEPEST + 1)).mkdir(parents=True)
    assert f"limit of {DEEPEST} levels" in refusal(cli("replay", "a"))


@pytest.mark.parametrize("path", ["in/huge.tch", "in"])
def test_a_huge_log(cli, tmp_path, path):
    (tmp_path / "in").mkdir()
    (tmp_path / "in/huge.tch").write_text(LOG)
    os.truncate(tmp_path / "in/huge.tch", sources.LARGEST_LOG + 1)  # sparse, so it takes no room
    assert "limit of 4,000,000,000 bytes" in refusal(cli("replay", path))


@pytest.mark.parametrize("path", ["in/bomb.zip", "in"])
def test_an_archive_that_expands_too_far(cli, tmp_path, path):
    (tmp_path / "in").mkdir()
    with zipfile.ZipFile(tmp_path / "in/bomb.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        for name in "ab":
            archive.writestr(name, " " * (sources.FREE_EXPANSION // 2 + 1))
    assert "limit of 100 times its size" in refusal(cli("replay", path))


def test_a_member_that_understates_its_size_is_not_unpacked(tmp_path):
    block = b" " * 5_000_000
    with zipfile.ZipFile(tmp_path / "bomb.zip", "w", zipfile.ZIP_LZMA) as archive:
        with archive.open("a", "w") as member:
            for _ in range(4):
                member.write(block)
        archive.getinfo("a").file_size = 100
    source = next(found := sources.sources([tmp_path / "bomb.zip"]))
    tracemalloc.start()
    try:
        with pytest.raises(zipfile.BadZipFile, match="CRC"), source.open() as stream:
            stream.read(4096)
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
        found.close()
    assert peak < 15_000_000  # the decoder itself takes 8 MB


@pytest.mark.parametrize("method", [zipfile.ZIP_BZIP2, zipfile.ZIP_LZMA])
def test_an_honest_member_is_read_whole(cli, tmp_path, method):
    log = ROOT / "examples/logs/generated-1.tch"
    with zipfile.ZipFile(tmp_path / "logs.zip", "w", method) as archive:
        archive.writestr("log", log.read_text().encode("utf-16-le"))
    assert (
        cli("replay", "logs.zip", "--json").json["agreed"] == cli("replay", log, "--json").json["agreed"] > 0
    )


def test_a_huge_checkpoint(cli, tmp_path):
    (tmp_path / "huge").touch()
    os.truncate(tmp_path / "huge", checkpoint.LARGEST + 1)
    assert "limit of 1,000,000,000 bytes" in refusal(cli("study", "tichu", "--checkpoint", "huge"))
