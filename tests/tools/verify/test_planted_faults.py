"""Each property catches a fault of its sort, names the rule, and cuts the case to a few cards."""

import json
from dataclasses import replace
from pathlib import Path

import pytest

from cardproof.core.laws import cards_in
from cardproof.core.records import save
from cardproof.games import ENTRIES, GAMES
from cardproof.tools.verify.jobs import run_property
from cardproof.tools.verify.properties import properties_of
from cardproof_spec.tichu.rules import HOUSE_RULES, Rules
from tests.tables import bare_entry, replayer, with_engine
from tests.tools.verify import faulty

TICHU = GAMES["tichu"]


def run(name, engine, examples=200):
    """The record of the failure, if there is one."""
    [prop] = [prop for prop in properties_of(with_engine(TICHU, engine)) if prop.name == f"tichu.{name}"]
    return run_property(prop, examples, seed=1).record


@pytest.mark.parametrize(
    ("name", "engine", "rule", "most_cards"),
    [
        ("card-sets", faulty.PhoenixPairsTheDragon, "special.alone", 5),
        ("card-sets", faulty.PicksThePhoenixsRankItself, "phoenix.wild", 14),
        ("covering", faulty.PhoenixCoversTheDragon, "phoenix.single", 5),
        ("move-lists", faulty.MissesWildStairs, "phoenix.wild", 14),
        ("move-lists", faulty.ListsTriplesTwice, "triple", 6),
        ("wishes", faulty.WishNeverForcesThePhoenix, "wish.must-grant", 14),
        ("switches", faulty.ListsNoPhoenixAsOne, "phoenix.wild", 8),
        ("switches", faulty.CoversWithNoFiveAlike, "phoenix.wild", 14),
        ("endgames", faulty.DogGoesToTheNextSeat, "dog.lead", 5),
        ("endgames", faulty.TakingEndsTheWish, "wish.stands", 9),
        ("scoring", faulty.DoubleWinForgetsCalls, "round.double-win", 8),
        ("scoring", faulty.ATieEndsTheGame, "game.end", 18),
        ("openings", faulty.ChaosForcesNobody, "call.grand", 56),
        ("move-lists", faulty.ARefusalMovesTheTurn, None, 5),
        ("move-lists", faulty.CrashesOnLongLists, None, 9),
    ],
)
def test_a_fault_is_found_shrunk_and_replayed(tmp_path, name, engine, rule, most_cards):
    record = run(name, engine)
    assert (record.failure.rule, record.moves) == (rule, [])
    assert cards_in(TICHU.spec.zones, TICHU.spec.read_state("\n".join(record.position))).total() <= most_cards

    path = save(record, tmp_path)
    assert [problem.rule for problem in replayer(engine).run([path]).problems] == [rule]
    assert replayer().run([path]).records_agreed == 1


@pytest.mark.parametrize("name", HOUSE_RULES)
@pytest.mark.slow
def test_an_engine_that_ignores_a_house_rule_is_caught(name):
    class Ignoring(faulty.Sound):
        def after(self, move):
            rules = self.now.rules
            usual = replace(rules, **{name: getattr(Rules(), name)})
            return replace(TICHU.spec.apply(replace(self.now, rules=usual), move), rules=rules)

        def legal_moves(self, seat):
            usual = replace(self.now.rules, **{name: getattr(Rules(), name)})
            return TICHU.spec.legal_moves(replace(self.now, rules=usual), seat)

    record = run("house-calls" if "call" in name or "grand" in name else "house-endings", Ignoring)
    assert name in record.position[0]


def test_a_fault_that_depends_on_history_keeps_its_moves(tmp_path):
    record = run("games", faulty.TiresAfterTenMoves)
    assert len(record.moves) == 10
    path = save(record, tmp_path)
    assert replayer(faulty.TiresAfterTenMoves).run([path]).problem_count == 1


def test_a_playout_must_reach_the_end():
    assert run("playouts", faulty.StopsPlayingOutEarly).failure.check == "playout"


def test_the_sound_engine_that_they_wrap_passes():
    assert run("move-lists", faulty.Sound, examples=10) is None


def test_the_command_prints_the_rule_and_saves_a_record(cli, tmp_path, monkeypatch):
    monkeypatch.setitem(ENTRIES, "tichu", bare_entry(with_engine(TICHU, faulty.DogGoesToTheNextSeat)))
    ran = cli("verify", "tichu", "--examples", 8, "--seed", 1, "--failures", tmp_path)
    assert ran.code == 1
    assert "dog.lead   after '" in ran.out
    assert "rule: The Dog is played only as a lead" in ran.out
    path = Path(ran.out.split("again: cardproof replay ")[1].splitlines()[0])
    record = json.loads(path.read_text())
    assert (record["version"], record["failure"]["rule"]) == (1, "dog.lead")
    assert cli("replay", path).code == 0


@pytest.mark.slow
def test_a_failure_is_reported_whole_when_it_cannot_be_saved(cli, tmp_path, monkeypatch):
    monkeypatch.setitem(ENTRIES, "tichu", bare_entry(with_engine(TICHU, faulty.ARefusalMovesTheTurn)))
    (tmp_path / "file").touch()
    ran = cli("verify", "tichu", "--examples", 1, "--seed", 1, "--failures", tmp_path / "file", "--json")
    failure = ran.json["failures"][0]
    assert (ran.code, "cannot write" in failure["unsaved"], failure["record"]["game"]) == (1, True, "tichu")
