"""What each release offered still works, and what users stored with it still opens."""

import json
import lzma
import pickle
import re
import shutil
from pathlib import Path

import pytest

from tests.releases import surface
from tests.sampling import some_in_each_run


def each(name, step=None):
    entries = surface.stored(name)
    ids = [f"{release.name} {key:.60}" for release, key, _ in entries]
    cases = some_in_each_run(entries, step) if step else entries
    return pytest.mark.parametrize(("release", "key", "kept"), cases, ids=ids, indirect=["release"])


def each_with(name):
    return pytest.mark.parametrize("release", surface.holding(name), ids=lambda r: r.name, indirect=True)


@pytest.fixture
def release(request, tmp_path, monkeypatch):
    """Work in a copy, so that no fault can change what is kept."""
    monkeypatch.chdir(shutil.copytree(request.param, tmp_path / "release"))


@each("flags.json")
def test_flags(cli, release, key, kept):
    assert surface.lacks(kept, surface.flags(cli(*key.split(), "--help").out)) == []


@each("commands.json", 3)
def test_json_fields_and_exit_codes(cli, release, key, kept, monkeypatch):
    monkeypatch.setattr("cardproof.tools.bench.timer.RUN_SECONDS", 0.002)
    ran = cli(*surface.words(key))
    assert ran.code == kept["exit_code"], ran.err
    assert set(kept["fields"]) - set(surface.json_fields(ran.json)) == set()


@each("pickles.json")
def test_pickles(release, key, kept):
    assert surface.lacks(kept, surface.use(pickle.loads(Path(key).read_bytes()))) == []


@each_with("records")
def test_records(cli, release):
    replayed = cli("replay", "records", "--json").json
    assert (replayed["records"], replayed["records_agreed"]) == (len(list(Path("records").iterdir())),) * 2


@each_with("relay-record.json")
def test_a_record_of_an_own_game(cli, release):
    failures = cli("check", "inputs/relay.py", "--replay", "relay-record.json", "--json").json["failures"]
    kept = json.loads(Path("relay-record.json").read_text())
    assert [(each["check"], each["moves"]) for each in failures] == [
        (kept["failure"]["check"], kept["moves"])
    ]


@each_with("certificate.json")
def test_a_certificate(cli, release):
    assert cli("solve", "tower-siege", "--check", "certificate.json", "--json").json["verdict"] == "dead"


@each("checkpoints.json", 3)
def test_a_half_done_study_resumes_to_the_result_of_a_whole_one(cli, release, key, kept):
    command = [*kept["command"].split(), "--jobs", 1, "--json"]
    *done, _torn = Path(key).read_text().split("\n")
    # Up to 0.4.0, another player had the name.
    if "search" in kept["command"] and "policy code" not in done[0]:
        before, ran = Path(key).read_text(), cli(*command, "--checkpoint", key)
        assert (ran.code, "policy code" in ran.err, Path(key).read_text()) == (2, True, before)
        return
    rows = cli(*command, "--checkpoint", key).json["rows"]
    lines = Path(key).read_text().splitlines()
    if json.loads(done[1])["task"] in ("games", "pairs") and re.search("inputs/|--against", kept["command"]):
        # A seed has since changed its deals. The stored pieces count, beside new ones of today's deals.
        cli(*command, "--checkpoint", "new.jsonl")
        assert lines[len(done) :] == Path("new.jsonl").read_text().splitlines()[len(done) :]
        pieces = [json.loads(line) for line in lines[1:]]
        counts = [each["counts"] for each in pieces]
        wins = sum(each.get("0 seat 0 wins") or each.get("0 end seat 0 wins", 0) for each in counts)
        assert rows[0]["estimate"]["value"] == pytest.approx(wins / pieces[-1]["stop"])
    else:
        assert rows == cli(*command).json["rows"]
        assert surface.lacks(kept.get("values", rows), rows) == []
    assert (lines[1 : len(done)], len(lines)) == (done[1:], len(done) + kept["pieces_left"])


@each("times.json")
def test_saved_times_are_compared_with(cli, release, key, kept, monkeypatch):
    monkeypatch.setattr("cardproof.tools.bench.timer.RUN_SECONDS", 0.002)
    before = [change["before"] for change in cli(*kept.split(), "--compare", key, "--json").json["changes"]]
    assert before == [each["stats"]["median"] for each in json.loads(Path(key).read_text())["benchmarks"]]


@each("known.json")
def test_known_failures(cli, release, key, kept):
    only = [word for case in kept for word in ("--case", case)]
    command, *rest = surface.words(key)
    report = cli(command, "--json", *only, *rest).json
    assert (report["ok"], report["known"]) == (True, kept)


@each("vectors.json")
def test_each_exported_case_keeps_its_id_requests_and_answers(cli, release, key, kept):
    def read(text):
        header, *cases = map(json.loads, text.splitlines())
        return {"header": header, **{case["id"]: case for case in cases}}

    assert cli(*kept.split(), "--export", "now.jsonl").code == 0
    then = read(lzma.decompress(Path(key).read_bytes()))
    assert surface.lacks(then, read(Path("now.jsonl").read_text()))[:5] == []


@each_with("protocol.schema.json")
def test_the_protocol_keeps_its_messages(cli, release):
    def fields(schema):
        return {
            name: {
                "properties": dict.fromkeys(shape.get("properties", ())),
                "required": shape.get("required"),
            }
            for name, shape in schema["$defs"].items()
        }

    then = json.loads(Path("protocol.schema.json").read_text())
    assert surface.lacks(fields(then), fields(cli("conform", "--schema").json)) == []


def test_a_lost_or_changed_field_is_noticed_and_a_new_one_is_not():
    kept = {"ok": True, "rows": [{"low": 1}]}
    assert surface.lacks(kept, {"ok": True, "rows": [{"low": 1, "high": 2}], "more": 0}) == []
    assert surface.lacks(kept, {"ok": 1, "rows": [{}]}) == [".ok was True, and is 1", ".rows[0].low is gone"]
