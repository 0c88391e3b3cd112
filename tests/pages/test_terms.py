"""The page of a study or a match explains its words."""

import shlex

import pytest

from cardproof.base.figures import Definitions, Table
from cardproof.base.intervals import Estimate
from cardproof.base.values import fields_of
from cardproof.games import ENTRIES
from cardproof.games.tower_siege import findings, glossary
from cardproof.pages.layout import terms_used
from cardproof_spec.cards import RANK_NAMES
from cardproof_spec.tower_siege import VARIANTS
from cardproof_spec.tower_siege.attacks import value
from tests.tables import ROOT

BOT = 'def bold(view, moves, rng):\n    """Takes the <b>first</b> move."""\n    return moves[0]\n'


@pytest.mark.parametrize(
    ("command", "wanted"),
    [
        (
            "study kuhn.py --policy 0=search:30",
            {
                "0=search:30": "Seat 0 plays by search:30. A seat that is not named plays by random.",
                "search:30": "how many games it plays out",
                "random": "legal moves",
                "bet": "a field of Rules",
                "score": "scores()",
            },
        ),
        (
            "match kuhn.py equilibrium:wins bots.py",
            {"equilibrium:wins": "plays for wins", "bots.py:bold": "the <b>first</b> move", "A - B": "lead"},
        ),
        ("study kuhn.py --sweep bet=1,2", {"unfairness": "minus the smallest", "hold together": "at once"}),
        ("study teech --breakdown", {"how often": "at least once", "set": "one rank", "passes": "mean"}),
    ],
    ids=["seats", "match", "sweep", "breakdown"],
)
def test_policies_and_terms_are_explained_and_every_column_has_a_heading(
    viewed, tmp_path, monkeypatch, command, wanted
):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "bots.py").write_text(BOT)
    (tmp_path / "kuhn.py").write_text((ROOT / "examples/kuhn.py").read_text())
    flags = ["--using", "spec"] * command.startswith("study kuhn")
    ran, page = viewed(*shlex.split(command), "--deals", 4, "--jobs", 1, *flags)
    terms = dict(zip(*(page.locator(tag).all_text_contents() for tag in ("dt", "dd")), strict=True))
    assert {term: terms[term] for term, words in wanted.items() if words not in terms[term]} == {}
    assert ("unfinished" in terms, terms["seed"] in " ".join(ran.out.split())) == (False, False)
    assert "" not in page.locator("thead th").all_text_contents()


def test_our_code_is_shown_as_code_and_no_unused_policy_is_explained(viewed, tmp_path):
    (bots := tmp_path / "`b`.py").write_text(BOT.replace("Takes", "It`s `<i>`, and takes"))
    policies = "--policy", "0=equilibrium", "--policy", f"1={bots}"
    _, page = viewed(
        "study", ROOT / "examples/kuhn.py", *policies, "--deals", 4, "--jobs", 1, "--using", "spec"
    )
    assert page.locator("main p code").all_text_contents() == ["equilibrium"]
    assert "/`b`.py:bold on 4 deals" in page.locator("main p").first.text_content()
    terms = dict(zip(*(page.locator(tag).all_text_contents() for tag in ("dt", "dd")), strict=True))
    assert "It`s <i>, and takes" in terms[f"{bots}:bold"]
    assert [term for term, meaning in terms.items() if "random" in f"{term} {meaning}"] == []


def test_only_whole_words_bring_a_term_in():
    terms = Definitions(dict.fromkeys(["dead", "add-up", "cut off", "fair", "A"], "It is."))
    figures = ["Dead deals, as a rule, under add-up-7 are unfair.", Table(["cut off"], []), terms]
    assert list(terms_used(figures)) == ["dead", "cut off"]


@pytest.mark.parametrize("name", ENTRIES)
def test_each_variant_switch_tally_and_policy_has_a_meaning(name):
    game, preset = ENTRIES[name].game, ENTRIES[name].space.preset
    words = {*game.spec.VARIANTS, *fields_of(game.rules()), *(tally for tally, _ in preset.tallies)}
    assert words - preset.meanings.keys() == set()
    assert len({each.meaning for each in preset.policies}) == len(preset.policies)


def test_each_verdict_on_tower_siege_has_a_meaning():
    def row(players, low, high):
        share = Estimate(low, low, high)
        games = {"seat_shares": [share], "won": share, "wins": [1]}
        named = {"variant": "original", "players": players, "rank_in_every_line": None}
        return {**named, "deals": 9, "policies": {"greedy": games}}

    said = set()
    for two, four in ((0.1, 0.2), (0.5, 0.6)), ((0.1, 0.9), (0.1, 0.9)), ((0.5, 0.6), (0.1, 0.2)):
        _, seat_0, harder = findings.findings([row(2, *two), row(4, *four)])
        said |= {part.rpartition(", ")[2] for part in seat_0[:-1].split("; ")}
        said.add(harder[:-1].rpartition(": ")[2])
    assert (len(said), said - glossary.STUDY.keys()) == (5, set())


def test_each_variant_that_adds_cards_up_gives_their_values():
    ranks = {name: rank for rank, name in RANK_NAMES.items()}
    ace, jack, queen, king = (value(ranks[name]) for name in "AJQK")
    values = f"Ace counts {ace}, the Jack {jack}, the Queen {queen} and the King {king}."
    adding = {name for name, rules in VARIANTS.items() if rules.two_card_attack.startswith("sum")}
    assert {name for name, text in glossary.VARIANTS.items() if values in text} == adding != set()
