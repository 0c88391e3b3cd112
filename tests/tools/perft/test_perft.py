"""`cardproof perft`: its definition, its suites, and other people's generators."""

from dataclasses import replace
from functools import partial
from itertools import accumulate
from random import Random

import pytest

from cardproof.core.violations import Fault
from cardproof.games import ENTRIES
from cardproof.tools.perft.checks import perft_check
from cardproof.tools.perft.counts import on_the_spec, perft
from cardproof.tools.perft.suite import read_suite
from tests.tables import ROOT

each_game = pytest.mark.parametrize("name", ENTRIES)
OTHERS = "hand 1: 4j 9s; hand 2: 5j 9p; hand 3: 6j 9t"


@pytest.fixture
def counted(cli, tmp_path):
    def run(game, position, depth, *flags):
        (tmp_path / "position").write_text(position)
        return cli("perft", game, "--position", tmp_path / "position", "--depth", depth, "--json", *flags)

    return run


def asking(engine):
    return "--python", f"{ROOT}/tests/tools/generators.py:{engine}", "--timeout", 100


@pytest.mark.parametrize("using", ["spec", "engine"])
@pytest.mark.parametrize(
    ("game", "position", "nodes"),
    [
        ("tichu", f"hand 0: MAH 2j; {OTHERS}", [14 + 1]),  # no wish, and 13 ranks
        ("tichu", f"rules: wish_on_single_only; hand 0: MAH 2j 3j 4s 5s; {OTHERS}", [14 + 4 + 1]),
        ("tichu", f"hand 0: 2j 2s 3j 3s PHX; {OTHERS}; table: 7j 7s 7p 8j 8s", [1]),
        ("tichu", f"hand 0: Kj Ks Aj As PHX; {OTHERS}; table: 7j 7s 7p 8j 8s", [2 + 1]),
        ("tichu", "hand 0: 2j; hand 1: 4j; hand 2: 5 5 5 5; hand 3: 6j; table: 7j", [1 + 1]),
        ("tichu", "hand 0: 2j; hand 1: 4j; hand 3: 6j", [1, 0, 0]),
        ("teech", "hand 0: 5 6; hand 1: 7", [2, 4, 2, 0]),
    ],
)
def test_counts_worked_out_by_hand(counted, using, game, position, nodes):
    found = counted(game, position, len(nodes), "--using", using).json
    assert (found["nodes"], found["using"]) == (nodes, using)


@each_game
def test_the_engine_has_the_suites_counts(cli, name):
    found = cli("perft", name, "--json").json
    known = [each.nodes for each in read_suite(ENTRIES[name].perft).values()]
    assert ([each["nodes"] for each in found["positions"]], found["ok"]) == (known, True)


@each_game
def test_the_spec_has_the_small_ones(name):
    spec = ENTRIES[name].game.spec
    for named in read_suite(ENTRIES[name].perft).values():
        depth = 1 + sum(total <= 30 for total in accumulate(named.nodes[:-1]))
        assert perft(on_the_spec(spec), spec.read_state(named.position), depth) == named.nodes[:depth]


@pytest.mark.slow
@each_game
def test_the_spec_has_them_all(cli, name):
    assert cli("perft", name, "--using", "spec").code == 0


def test_a_wrong_count_fails_at_its_depth(cli, monkeypatch):
    named = read_suite(ENTRIES["teech"].perft)["deal"]
    wrong = type(named)(named.about, named.position, [79, 876, 5178])
    monkeypatch.setattr("cardproof.cli.perft.read_suite", lambda path: {"deal": wrong, "twin": named})
    ran = cli("perft", "teech")
    assert (ran.code, "At depth 2 there should be 876 lines, not 877." in ran.out) == (1, True)
    assert "1 of 2 positions" in ran.out


def test_a_depth_past_the_suites_is_not_passed_as_known(cli):
    assert "No count is known past depth 4." in cli("perft", "teech", "--name", "deal", "--depth", 5).out


@pytest.mark.parametrize("depth", [1, 3])
def test_divide_adds_up_and_is_the_same_on_both_sides(cli, depth):
    command = "perft", "tichu", "--name", "wish-and-bombs", "--depth", depth, "--divide", "--json"
    found = cli(*command).json
    assert (len(found["divide"]), sum(found["divide"].values())) == (201, found["nodes"][-1])
    assert cli(*command, "--using", "spec").json["divide"] == found["divide"]


def test_more_positions_than_fit_at_once(cli, monkeypatch):
    monkeypatch.setattr("cardproof_engine.trees._ROOM", 250)
    assert [cli("perft", game, "--name", name).code for game, name in SMALL] == [0, 0, 0]


SMALL = [("tichu", "wish-and-bombs"), ("teech", "triples"), ("tower-siege", "add-up")]


def test_a_game_of_ones_own(cli, counted):
    game = ROOT / "examples/hollywood.py"
    start = cli("deal", game, "--seed", 1, "--as-position").out
    # Four columns, of which two are full after three tokens.
    assert counted(game, start, 4).json["nodes"] == [4, 16, 64, 256 - 2]
    for side in ("spec", "engine"):
        assert counted(game, start, 2, "--using", side).json["nodes"] == [4, 16]


@each_game
def test_verify_catches_a_kernel_that_miscounts(name):
    game, bulk = ENTRIES[name].game, ENTRIES[name].speed().bulk
    for kernel in ("count_moves", "list_turns"):
        sound = getattr(bulk.tree, kernel)
        tree = replace(bulk.tree, **{kernel: lambda *arguments, sound=sound: sound(*arguments) + 1})
        with pytest.raises(Fault, match="count of"):
            perft_check(game, partial(replace, bulk, tree=tree)).run(0, Random(0))


@pytest.mark.parametrize("engine", ["Sound", "ListsTwice"])
def test_a_right_generator_has_the_known_counts(cli, engine):
    found = cli("perft", "tichu", "--name", "bomb-ladder", "--depth", 3, "--json", *asking(engine)).json
    assert (found["ok"], found["nodes"], found["not_asked"]) == (True, [12, 59, 185], 0)


def test_a_wrong_count_is_followed_to_the_nearest_wrong_list(counted):
    position = "hand 0: 4j 4p 5j 5s 2j; hand 1: 3j 3s; hand 2: 6j 6p 7j PHX; hand 3: 8j"
    ran = counted("tichu", position, 5, *asking("NoPhoenixInStairs"))
    found, first = ran.json, ran.json["first"]
    assert (ran.code, found["nodes"][:2], found["nodes"][2]) == (
        1,
        found["expected"][:2],
        found["expected"][2] - 1,
    )
    assert (first["moves"], first["seat"]) == (["0 stairs: 4j 4p 5j 5s", "1 pass"], 2)
    assert first["wrong"] == [
        {"rule": "phoenix.wild", "message": "it does not list '2 stairs: 6j 6p 7j PHX=7'"}
    ]


def test_mistakes_that_cancel_are_found(counted):
    found = counted("tichu", f"hand 0: DOG 8j; {OTHERS}; table: 7j", 1, *asking("SwapsPassForDog")).json
    assert (found["ok"], found["nodes"], found["expected"], len(found["first"]["wrong"])) == (
        False,
        [2],
        [2],
        2,
    )


def test_lists_that_were_not_asked_are_said(cli):
    ran = cli("perft", "tichu", "--name", "bomb-ladder", "--depth", 1, *asking("OnTurnOnly"))
    assert (ran.code, "ruled out, 3 other lists" in " ".join(ran.out.split())) == (0, True)


@pytest.mark.parametrize("name", ["teech", "tower-siege"])
def test_only_the_seat_to_act_is_asked_where_nobody_moves_out_of_turn(cli, name):
    found = cli("perft", name, "--depth", 1, "--json", *asking("ListsTheTurn")).json
    assert (found["ok"], {each["lists"] for each in found["positions"]}) == (True, {0, 1})


def test_the_engines_switches_and_the_positions_both_count(counted):
    five = f"hand 0: 2j 2s 2p 2t PHX; {OTHERS}"
    assert counted("tichu", five, 1, *asking("Sound")).code == 0
    for position, engine in ((five, "FiveAsFullHouse"), (f"rules: five_as_full_house; {five}", "Sound")):
        [wrong] = counted("tichu", position, 1, *asking(engine)).json["first"]["wrong"]
        assert "does not list '0 full-house" in wrong["message"]


def test_an_engine_that_dies_fails_where_it_died(counted):
    found = counted("tichu", f"hand 0: MAH 2j; {OTHERS}", 2, *asking("DiesOnAWish")).json
    assert (found["ok"], found["nodes"], found["first"]["wrong"][0]["rule"]) == (False, [15], "engine.died")
    assert found["first"]["moves"] == ["0 single: MAH wish 2"]


@pytest.mark.parametrize(
    ("flags", "complaint"),
    [
        (["tichu", "--name", "last-dargon"], "last-dragon"),
        (["tichu", "--divide"], "only one position can be divided"),
        (["tichu", "--set", "chaos"], "each position's own rules"),
        (["tichu", "--depth", 101], "100"),
        (["tichu", "--position", "nowhere"], "--depth"),
        (["tichu", "--timeout", 3], "no engine is named"),
        (["tichu", "--using", "spec", "--", "true"], "leave out --using"),
        (["tichu", "--", "true"], "did not answer hello"),
        (["tichu", "--depth", 1, *asking("OnlyJudges")], "the level `list`"),
        (["tichu", "--name", "last-dragon", "--depth", 1, *asking("Declines")], "nothing was checked"),
        ([ROOT / "examples/hollywood.py"], "has no suite"),
    ],
)
def test_refusals(cli, flags, complaint):
    ran = cli("perft", *flags)
    assert (ran.code, complaint in ran.err) == (2, True)
