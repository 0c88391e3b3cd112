"""`replay --export`."""

import gzip
import json
import re
from itertools import accumulate, groupby
from pathlib import Path
from random import Random

import pytest

from cardproof.games import find_entry
from cardproof.tichu import Board, Round
from cardproof.tools.replay import decisions
from cardproof_spec import tichu
from examples import generate_logs
from tests.tables import ROOT

SEEDS = (3, 4)
ROUNDS = ["\n".join(generate_logs.play_round(Board(seed=seed), Random(seed))) + "\n" for seed in SEEDS]
RESULTS = [list(map(int, re.findall(r"-?\d+", text.splitlines()[-1]))) for text in ROUNDS]


@pytest.fixture
def export(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("logs").mkdir()
    Path("logs/a.tch").write_text("".join(ROUNDS))

    def run(*arguments, code=0):
        ran = cli("replay", *arguments, "--export", "out.jsonl", "--json")
        rows = list(map(json.loads, Path("out.jsonl").read_text().splitlines()))
        assert (ran.code, ran.json["exported"]) == (code, len(rows))
        return rows

    return run


def cards_in(value):
    return set(re.findall(r"\b(?:[2-9TJQKA][jspt]|MAH|DOG|PHX|DRG)\b", json.dumps(value)))


def test_the_lines_replay_on_the_engine_with_its_moves_and_the_logs_scores(export):
    rounds = [list(rows) for _, rows in groupby(export("logs"), lambda row: row["round"])]
    totals = [[0, 0], *accumulate(RESULTS, lambda a, b: [a[0] + b[0], a[1] + b[1]])]
    for number, (seed, rows) in enumerate(zip(SEEDS, rounds, strict=True)):
        board = Board(seed=seed)
        for row in rows:
            legal = board.legal_moves_of(row["seat"])
            listed = {re.sub(r"exchange .*", "exchange ? ? ?", str(move)) for move in legal}
            assert {text.partition(" wish")[0] for text in row["legal_moves"]} == listed
            assert re.sub(r"exchange .*", "exchange ? ? ?", row["move"]) in row["legal_moves"]
            assert row["view"]["places"][f"hand {row['seat']}"]["known"] == list(board.hand(row["seat"]))
            assert (row["may_wait"], row["view"]["facts"]["scores"]) == (
                row["seat"] != board.to_act,
                totals[number],
            )
            assert (row["result"]["points"], row["result"]["totals"]) == (
                RESULTS[number] * 2,
                totals[number + 1] * 2,
            )
            board.push(row["move"])
        assert list(board.scores) == RESULTS[number]


def test_a_view_has_no_card_but_the_seats_own_and_those_played(export):
    board, played, held = Board(seed=SEEDS[0]), set(), [set(), set(), set(), set()]
    for row in (row for row in export("logs") if row["round"] == 1):
        held[row["seat"]].update(board.hand(row["seat"]))
        assert cards_in([row["view"], row["legal_moves"]]) <= held[row["seat"]] | played
        move = board.push(row["move"])
        played.update(move.cards if move.action == "play" else ())
    assert (len(played) > 20, Round(board).to_act) == (True, None)


def test_no_seat_sees_a_choice_that_may_have_come_after_its_own(export):
    facts = [row["view"]["facts"] for row in export("logs") if row["round"] == 1]
    assert [each["calls"] for each in facts if each["phase"] == "grand"] == [["undecided"] * 4] * 4
    assert {tuple(each["has_given"]) for each in facts if each["phase"] == "exchange"} == {(False,) * 4}


def test_only_complete_and_valid_rounds_are_written(export):
    wrong = ROUNDS[0].replace("Ergebnis: ", "Ergebnis: 1").replace("1-", "-1")
    Path("logs/a.tch").write_text(wrong + ROUNDS[1] + ROUNDS[0].rpartition("Ergebnis")[0])
    assert {row["round"] for row in export("logs", code=1)} == {2}


def test_a_pattern_stands_only_for_every_order():
    state = tichu.start(tichu.deck(rules := tichu.Rules(no_grand=True)), rules)
    *exchanges, _ = tichu.legal_moves(state, 0)
    assert list(decisions._written(tichu, state, exchanges)) == ["0 exchange ? ? ?"]
    assert len(list(decisions._written(tichu, state, exchanges[1:]))) == 14 * 13 * 12 - 1


@pytest.mark.parametrize("name", ["tichu", "teech", "tower-siege"])
def test_a_record_is_exported_without_its_chance_moves(export, name):
    file = ROOT / f"tests/releases/0.1.0/records/{name}.json"
    rows = export(file)
    assert len(rows) == sum(move[0].isdigit() for move in json.loads(file.read_text())["moves"]) > 0
    assert all(row["move"] in row["legal_moves"] or "exchange" in row["move"] for row in rows)


def test_a_users_game_hides_what_its_zones_hide(export):
    file = ROOT / "examples/kuhn.py"
    record = json.loads((ROOT / "tests/releases/0.1.0/relay-record.json").read_text())
    jack, queen, king = map(str, sorted((kuhn := find_entry(str(file)).game).spec.deck(kuhn.rules())))
    record |= {"game": "kuhn", "position": [f"deal: {king} {jack} {queen}"], "moves": ["bet", "call"]}
    Path("record.json").write_text(json.dumps({**record, "offer": None}))
    first, second = export("record.json", "--game", file)
    assert (first["legal_moves"], second["move"]) == (["0 bet", "0 check"], "1 call")
    assert [card for place in second["view"]["places"].values() for card in place["known"]] == [jack]
    assert (second["result"]["scores"], second["result"]["winners"]) == ([2, -2], [0])


def test_a_short_form_in_a_record_is_written_as_it_is_listed(export):
    record = json.loads((ROOT / "tests/releases/0.1.0/records/tichu.json").read_text())
    record |= {"position": ["hand 0: MAH 5j; hand 1: 9j; hand 2: Kp; hand 3: 2s"], "moves": ["MAH wish 9"]}
    Path("record.json").write_text(json.dumps({**record, "offer": None}))
    [row] = export("record.json")
    assert (row["move"] in row["legal_moves"], len(row["legal_moves"]), row["result"]) == (True, 15, None)


@pytest.mark.slow
def test_jobs_give_the_same_file(export):
    Path("logs/b.tch").write_text(ROUNDS[1] * 120)
    Path("logs/c.tch").write_text(ROUNDS[0])
    assert export("logs", "--jobs", 2) == export("logs")


@pytest.mark.parametrize(("name", "read"), [("logs/out.json", open), ("logs/out.jsonl.gz", gzip.open)])
def test_an_earlier_export_among_the_logs_is_replaced(cli, export, name, read):
    Path("logs/a.tch").write_text(ROUNDS[0])
    assert [cli("replay", "logs", "--export", name).code for _ in range(2)] == [0, 0]
    with read(name, "rt") as lines:
        assert list(map(json.loads, lines)) == export("logs/a.tch")


@pytest.mark.parametrize(
    ("words", "complaint"),
    [
        ("logs/a.tch --export logs/a.tch", "also uses"),
        ("logs --export logs/a.tch", "reads the folder"),
        ("--export logs/a.tch logs/b.tch", "not an earlier result"),
        ("--html logs/a.tch logs/b.tch", "not an earlier result"),
        ("logs/a.tch --export link", "also uses"),
        ("logs --export new --html new", "also uses"),
        ("logs --export out.jsonl --using engine", "leave out --using engine"),
        ("logs/b.tch --export out.jsonl", "found no Brettspielwelt log"),
        ("logs --export /dev/full", "cannot write /dev/full"),
    ],
)
def test_a_run_that_is_refused_changes_no_file(cli, export, words, complaint):
    def files():
        return {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}

    if "/dev/full" in words and not Path("/dev/full").exists():
        pytest.skip("needs a device that is always full")
    Path("logs/b.tch").write_text("no log\n")
    Path("link").symlink_to("logs/a.tch")
    Path("out.jsonl").write_text('{"game":"tichu","file":"a.tch","round":1,"line":1}\n')
    before, ran = files(), cli("replay", *words.split())
    assert (ran.code, complaint in ran.err, files()) == (2, True, before)
