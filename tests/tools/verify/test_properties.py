"""Short runs of `cardproof verify`. CI makes one of the default size, which must also hit every rule."""

import pytest

from cardproof.games import ENTRIES, GAMES
from cardproof.tools.verify.properties import properties_of
from tests.tables import bare_entry


@pytest.mark.parametrize("name", GAMES)
def test_every_property_holds(cli, tmp_path, name):
    game = GAMES[name]
    ran = cli("verify", name, "--seed", 1, "--examples", 20, "--jobs", 1, "--failures", tmp_path, "--json")
    assert ran.json["failures"] == []
    assert (ran.code, ran.json["ok"]) == (0, True)
    assert list(ran.json["rule_hits"]) == [f"{name}.{rule}" for rule in game.spec.Rule]
    run = [result["name"] for result in ran.json["properties"] if result["positions"]]
    assert run == [prop.name for prop in properties_of(game)]


def test_a_seed_repeats_a_run(cli, monkeypatch):
    monkeypatch.setitem(ENTRIES, "tower-siege", bare_entry(GAMES["tower-siege"]))

    def hits(seed):
        return cli("verify", "tower-siege", "--examples", 10, "--seed", seed, "--jobs", 1, "--json").json[
            "rule_hits"
        ]

    assert hits(5) == hits(5) != hits(6)


@pytest.mark.slow
def test_a_rule_never_hit_fails_a_default_run_but_not_a_short_one(cli, monkeypatch):
    monkeypatch.setattr("cardproof.games.tower_siege.coverage.rules_at_work", lambda *step: {})
    monkeypatch.setattr("cardproof.games.tower_siege.generators.LAWS_SHARE", 1)
    monkeypatch.setitem(ENTRIES, "tower-siege", bare_entry(GAMES["tower-siege"]))  # its properties alone
    ran = cli("verify", "tower-siege", "--seed", 1, "--jobs", 1, "--json")
    assert (ran.code, ran.json["ok"], "tower-siege.stall" in ran.json["never_hit"]) == (1, False, True)
    assert cli("verify", "tower-siege", "--seed", 1, "--examples", 5).code == 0
