"""No output replaces what its command reads or runs, and no flag is dropped."""

import os
import shlex
import shutil
import sys
from pathlib import Path

import pytest

from tests.tables import ROOT

KEPT = ROOT / "tests/releases/0.1.0"
CONFORM = "conform teech --level judge --examples 1"


@pytest.fixture
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copytree(KEPT / "inputs", ".", dirs_exist_ok=True)
    Path("logs/deep").mkdir(parents=True)
    for source, copy in [
        ("round.tch", "logs/deep/saved.html"),
        ("round.tch", "linked.tch"),
        ("lenient.py", "engine"),
        (KEPT / "certificate.json", "proof.json"),
        (KEPT / "records/teech.json", "record.json"),
        (KEPT / "known-cases.txt", "known.txt"),
    ]:
        shutil.copy(source, copy)
    Path("logs/link.tch").symlink_to("../linked.tch")
    Path("alias.html").symlink_to("round.tch")
    os.link("round.tch", "hard.html")
    Path("cards.csv").write_text("3c,4c\n")
    Path("reader.py").write_text(Path("relay.py").read_text() + "\nopen('cards.csv').close()\n")
    return lambda: {path: path.read_bytes() for path in tmp_path.rglob("*") if path.is_file()}


def words(line):
    return [sys.executable if word == "python" else word for word in shlex.split(line)]


@pytest.mark.parametrize(
    "line",
    [
        "replay round.tch --html ./logs/../round.tch",
        "replay round.tch --html alias.html",
        "replay round.tch --html hard.html",
        "replay logs --html logs/deep/saved.html",
        "replay logs --html linked.tch",
        "study relay.py --deals 5 --html relay.py",
        "study reader.py --deals 5 --jobs 1 --output cards.csv",
        "study relay.py --deals 5 --checkpoint new.json --output new.json",
        "study relay.py --deals 5 --html new.json --output new.json",
        "ask question.py --smt2 question.py",
        "solve tower-siege --check proof.json --html proof.json",
        "solve teech --record record.json --html record.json",
        f"{CONFORM} --junit lenient.py -- python lenient.py",
        f"{CONFORM} --junit engine -- python engine",
        f"{CONFORM} --write-known engine -- sh -c 'exec python3 \"./engine\"'",
        f"{CONFORM} --export cards.csv -- python lenient.py --cards=cards.csv",
        f"{CONFORM} --html lenient.py -- python -m lenient",
        f"{CONFORM} --html engine --python engine:Adapter",
        f"{CONFORM} --junit cards.csv -- python .",
        f"{CONFORM} --known known.txt --junit known.txt -- python lenient.py",
        "conform relay.py --export relay.py",
    ],
)
def test_an_input_is_never_overwritten(cli, files, line):
    before = files()
    ran = cli(*words(line))
    assert (ran.code, "cannot write" in ran.err) == (2, True)
    assert files() == before


@pytest.mark.parametrize(
    ("line", "output"),
    [
        ("replay logs --html {}", "logs/out.html"),
        (f"{CONFORM} --junit {{}} -- python lenient.py .", "out.xml"),
        (f"{CONFORM} --write-known {{}} -- python lenient.py .", "out.txt"),
        (f"{CONFORM} --export {{}} -- python lenient.py .", "out.jsonl"),
        ("study relay.py --deals 5 --jobs 1 --output {}", "cards.csv"),
    ],
)
def test_an_earlier_result_is_replaced_even_in_an_input_folder(cli, files, line, output):
    cli(*words(line.format(output)))
    with open(output, "a") as file:
        file.write("stale")
    os.chmod(output, 0o600)
    assert cli(*words(line.format(output))).code in (0, 1)
    assert ("stale" in Path(output).read_text(), os.stat(output).st_mode & 0o777) == (False, 0o600)


@pytest.mark.parametrize(
    ("line", "named"),
    [
        ("judge tichu --hand '5 9' --play 5 --play 9", "--play takes one value, and was given '5' and '9'"),
        ("study relay.py --policy first_card --policy=search", "--policy"),
        ("deal tichu --seed 1 --seed 2", "--seed"),
        ("ask --players 3", "--players"),
        ("conform --schema --junit out.xml", "--junit"),
        ("conform teech --init --html out.html", "--html"),
        ("conform teech --init -- python lenient.py", "COMMAND"),
        ("conform teech --output out.py -- python lenient.py", "--output"),
        ("conform teech --export out.jsonl --junit out.xml", "--junit"),
        ("conform teech --export out.jsonl --timeout 3", "--timeout"),
        ("solve tower-siege --check proof.json --nodes 5", "--nodes"),
    ],
)
def test_a_flag_that_would_be_dropped_is_refused(cli, files, line, named):
    ran = cli(*words(line))
    assert (ran.code, named in ran.err) == (2, True)


def test_a_flag_may_be_repeated_with_the_same_value(cli):
    twice = cli("deal", "tichu", "--seed", 1, "--json", "--seed", 1, "--json")
    assert twice.json == cli("deal", "tichu", "--seed", 1, "--json").json


def test_a_certificate_that_is_not_written_is_said(cli, files):
    deal = cli("deal", "tower-siege", "--seed", 1).out
    assert "not written" in cli("solve", "tower-siege", "--deal", deal, "--certificate", "new.json").err
