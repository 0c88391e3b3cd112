"""A study has the spec confirm some of its dead deals."""

from cardproof_engine.tower_siege import Solver

STUDY = (
    "study",
    "tower-siege",
    "--variant",
    "original",
    "--players",
    2,
    "--deals",
    500,
    "--jobs",
    1,
    "--json",
)


def test_some_dead_deals_are_confirmed(cli):
    assert cli(*STUDY).json["dead_confirmed"] == 2


def test_a_deal_that_is_wrongly_called_dead_stops_the_study(cli, monkeypatch):
    monkeypatch.setattr(Solver, "search", lambda solver, deal: "exhausted")
    ran = cli(*STUDY)
    assert (ran.code, "dead, but the deal leads to a position" in ran.json["error"]) == (3, True)
