import shlex
import subprocess
import sys

import pytest

from cardproof_spec.tichu import Rule


@pytest.mark.parametrize("using", ["spec", "engine"])
def test_moves(cli, using):
    ran = cli("moves", "tichu", "--hand", "dog 5j phoenix", "--using", using, "--json")
    assert [(move["cards"], move["kind"], move["rank"]) for move in ran.json["moves"]] == [
        (["DOG"], "dog", 0),
        (["PHX"], "single", 1.5),
        (["5j"], "single", 5),
        (["5j", "PHX"], "pair", 5),
    ]
    assert (ran.code, ran.json["may_pass"]) == (0, False)


@pytest.mark.parametrize("using", ["spec", "engine"])
@pytest.mark.parametrize(
    ("arguments", "rule"),
    [
        ("--hand '8j 8s 8p 8t' --table Kj --wish 8 --play pass", "wish.must-grant"),
        ("--hand '8 8 8 8' --table K --wish 8 --play '8 8 8 8'", None),
        ("--hand '5 5 9' --table 4 --play 5t", None),
        ("--hand '5j 9j' --play '5j 5j'", "play.not-held"),
        ("--hand '5j 9j' --play '5 5'", "play.not-held"),
        ("--hand '2 2 2 2 PHX' --play '2 2 2 2 PHX' --set five-as-full-house=ON", None),
    ],
)
def test_judge(cli, using, arguments, rule):
    command = ["judge", "tichu", "--using", using, *shlex.split(arguments)]
    ran = cli(*command, "--json")
    assert (ran.code, ran.json["legal"], ran.json["rule"]) == (int(bool(rule)), not rule, rule)
    said = " ".join(cli(*command).out.split())
    assert said.startswith("Illegal" if rule else "Legal")
    assert Rule(rule or ran.json["allowed_by"]).text in said


def test_rulings_on_a_whole_position(cli, tmp_path):
    path = tmp_path / "position.txt"
    text = "# a late bomb\nHand 0: 2j\nhand 1: 3j\nhand 2: 9 9 9 9\nhand 3: 4j\ntable: dragon\nplayed by: 0\n"
    path.write_bytes(text.replace("\n", "\r\n").encode("utf-16"))
    on_turn = cli("moves", "tichu", "--position", path, "--json").json
    assert (on_turn["moves"], on_turn["other_moves"]) == ([], ["0 give 1", "0 give 3"])
    assert (
        cli("moves", "tichu", "--position", path, "--seat", 2, "--json").json["moves"][0]["kind"]
        == "four-bomb"
    )
    assert cli("judge", "tichu", "--position", path, "--play", "take", "--json").json["rule"] == "dragon.gift"


def test_flags_amend_a_positions_rules(cli, tmp_path):
    (tmp_path / "start").write_text(cli("deal", "tichu", "--seed", 1, "--as-position").out)
    command = ["judge", "tichu", "--position", tmp_path / "start", "--play", "1 decline"]
    assert [cli(*command, *flags).code for flags in ([], ["--variant", "chaos"], ["--set", "chaos"])] == [
        0,
        1,
        1,
    ]


@pytest.mark.parametrize(("game", "size"), [("tichu", 56), ("tower-siege", 52)])
def test_deal(cli, tmp_path, game, size):
    dealt = cli("deal", game, "--seed", 3, "--json").json
    assert len(set(dealt["deal"].split())) == size
    assert cli("deal", game, "--seed", 3).out.strip() == dealt["deal"] != cli("deal", game).out.strip()
    (tmp_path / "start").write_text(dealt["position"])
    assert cli("moves", game, "--position", tmp_path / "start").code == 0


def test_ask_lists_the_questions(cli):
    assert cli("ask", "--json").json["questions"][0]["name"] == "tower-siege.dead-deal"


@pytest.mark.parametrize(
    ("command", "complaint"),
    [
        ("moves tichu --hand '5j 5x'", "--hand: '5x' is not a card"),
        ("moves tichu --hand '5j 5J'", "5j appears twice"),
        ("moves tichu --hand 5j --table 5j", "5j appears twice"),
        ("moves tichu --hand '5 5 5' --table '5 5'", "more than four cards of rank 5"),
        ("moves tichu --hand '2 2 3 3 4 4 5 5 6 6 7 7 8 8 9'", "1 to 14 cards, not 15"),
        ("moves tichu --hand ''", "1 to 14 cards, not 0"),
        ("moves tichu --hand 5j --table '6j 9j'", "--table: the table must be a combination"),
        ("moves tichu --hand 'D 5'", "--hand: 'D' is ambiguous: write 'DOG' or 'DRG' or 'Q'"),
        ("moves tichu --hand 5j --table PHX", "'PHX=1.5' or 'PHX=8.5'"),
        ("moves tichu --hand 5j --table '6j 7s 8j 9j PHX'", "PHX=10' or 'straight: 6j 7s 8j 9j PHX=5'"),
        ("judge tichu --hand '5 5 9 9 PHX' --play '5 5 9 9 PHX'", "--play: 5j 5s 9j 9s PHX is ambiguous"),
        ("judge tichu --hand 5j --play ''", "--play: a move needs cards"),
        ("judge tichu --hand 5j", "one move with --play"),
        ("moves tichu --hand 5j --wish 1", "--wish: a wish is for a rank from 2 to Ace"),
        ("moves tichu --hand 5j --set chaos=maybe", "chaos is on or off"),
        ("moves tichu --hand 5j --variant wild", "no tichu variant 'wild'"),
        ("moves tichu --hand 5j --using oracle", "choose from spec, engine"),
        ("moves tichu", "--hand"),
        ("moves tishu --hand 5j", "did you mean tichu"),
        ("moves tichu --position missing", "cannot read missing: no such file"),
        ("moves tichu --position binary", "binary file"),
        ("moves tichu --position .", "is a directory"),
        ("replay missing", "cannot read missing: no such file"),
        ("replay binary", "binary file"),
        ("replay empty", "found no Brettspielwelt log"),
        ("replay cut.zip", "not a zip file"),
        ("verify --examples 0", "--examples"),
        ("ask tower-siege.dead-deal --players 5", "players must be from 2 to 4"),
        ("ask tower-siege.dead-deal --timeout 0", "--timeout"),
        ("ask why", "no question 'why'"),
        ("deal tower-siege --set ranks=2", "need 22 cards"),
        ("frobnicate", "No such command"),
    ],
)
def test_bad_input_gets_one_sentence_and_exit_code_2(cli, tmp_path, monkeypatch, command, complaint):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "binary").write_bytes(bytes(range(256)))
    (tmp_path / "cut.zip").write_bytes(b"PK\x03\x04...")
    (tmp_path / "empty").touch()
    ran = cli(*shlex.split(command))
    assert (ran.code, ran.out, ran.err.count("\n")) == (2, "", 1)
    assert complaint in ran.err
    ran = cli(*shlex.split(command), "--json")
    assert (ran.code, complaint in ran.json["error"]) == (2, True)


def test_a_fault_of_our_own_exits_3(cli, monkeypatch):
    monkeypatch.setattr("cardproof_spec.tichu.legal_moves", None)
    ran = cli("moves", "tichu", "--hand", "5j", "--json")
    assert (ran.code, ran.json["ok"], "Traceback" in ran.err) == (3, False, False)


@pytest.mark.parametrize(
    "command", ["--help", "ask", "moves tichu --hand 5j", "judge tichu --hand 5j --play 5j"]
)
def test_light_commands_import_nothing_heavy(command):
    python = [sys.executable, "-X", "importtime", "-m", "cardproof"]
    imports = subprocess.run([*python, *command.split()], capture_output=True, text=True, check=True).stderr
    packages = {line.split("|")[-1].strip().partition(".")[0] for line in imports.splitlines()}
    assert "cardproof_spec" in packages
    theorems_need = {"numpy", "z3"} if command == "ask" else set()  # it lists the questions themselves
    assert packages & {"numba", "numpy", "hypothesis", "z3"} <= theorems_need
