"""`cardproof report`, read in a browser."""

import json
import re
from base64 import b64decode
from statistics import median

import pytest

from cardproof import catalogue
from cardproof.cli import run
from cardproof.games import GAMES
from cardproof.tools.explorer.witnesses import stories_of
from cardproof_proofs.answers import Answer
from tests.tables import ROOT

ASKED = ("tichu.score-range", "tichu.switch.chaos", "teech.fewest-plays")


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    path = tmp_path_factory.mktemp("report") / "rules.html"
    assert run(["report", f"--output={path}", "--deals=20", "--jobs=1", *(f"--ask={q}" for q in ASKED)]) == 0
    return path


def by_id(page, name):
    return page.locator(f"[id='{name}']")


def test_it_has_every_rule_question_and_plot(visit, report):
    page = visit(report)
    texts = [text.replace("`", "") for game in GAMES.values() for text in (r.text for r in game.spec.Rule)]
    assert page.locator(".rule > h3 + p").all_text_contents() == texts
    assert page.locator(
        ".rule:has(.illegal .card):has(.example:not(.illegal) .card):has(pre)"
    ).count() == len(texts)
    labels = page.locator(".question .tag").all_text_contents()
    assert (len(labels), labels.count("not asked")) == (
        len(catalogue.questions()),
        len(catalogue.questions()) - len(ASKED),
    )
    assert "yes, proved" in by_id(page, "rule-tichu.score.calls").text_content()
    assert "is illegal" not in by_id(page, "ask-tichu.score-range").text_content()
    assert page.evaluate("[...document.links].every(a => document.getElementById(a.hash.slice(1)))")
    assert page.evaluate("[...document.images].map(image => image.naturalWidth > 0)") == [True] * 5
    assert page.locator(".plot table").count() == 5
    race = json.loads((ROOT / "cardproof/tools/explorer/speeds.json").read_text())["races"][0]
    label, figures = page.locator(".plot table").last.locator("td").all_text_contents()[:2]
    assert label == f"{race['work']}, beside {race['baseline']}"
    spread = [median(race["ratios"]), min(race["ratios"]), max(race["ratios"])]
    assert [float(number) for number in re.findall(r"[\d.]+", figures)] == pytest.approx(spread, abs=0.06)


def test_searching_and_stepping_by_keyboard(visit, report):
    page = visit(report)
    page.keyboard.press("/")
    page.keyboard.insert_text("GREATEST Score round")
    assert page.locator("article.question:visible").count() == 1
    assert not page.locator("#teech").is_visible()

    page.get_by_role("searchbox").fill("emptied teech.fewest-plays")
    story = by_id(page, "ask-teech.fewest-plays").locator(".story")
    hand = story.locator(".place:visible", has_text="hand 0").locator(".card")
    assert (page.locator("search output").text_content(), hand.count()) == ("1 found", 15)
    for key in ("Tab", "Tab", "End"):
        page.keyboard.press(key)
    assert (story.locator("output").text_content()[:7], hand.count()) == ("3 of 3:", 0)
    for key in ("Shift+Tab", "Enter", "Enter", "Enter", "Enter"):
        page.keyboard.press(key)
    assert (story.locator("output").text_content(), hand.count()) == ("0 of 3: The start", 15)

    page.get_by_role("link", name="Teech").press("Enter")
    assert page.locator("#teech").is_visible()


def test_nothing_is_told_by_colour_alone(visit, report):
    page = visit(report)
    pips = page.evaluate(
        "[...'jsptcdh'].map(s => getComputedStyle(document.querySelector('.card.' + s), '::after').content)"
    )
    assert len(set(pips[:4])) == len({pips[1], *pips[4:]}) == 4
    four_seats = b64decode(page.locator(".plot img").nth(3).get_attribute("src").partition(",")[2]).decode()
    shapes = re.findall(r'<path id="m\w+" d="([^"]*z)\s*"', four_seats)
    assert len(set(shapes)) == 4


def test_it_reads_without_scripts(visit, report):
    story = by_id(visit(report, java_script_enabled=False), "ask-teech.fewest-plays")
    assert (story.locator(".card:visible").count(), story.locator("button:visible").count()) == (36, 0)


def test_an_unsettled_question_is_shown_as_such(cli, tmp_path, monkeypatch):
    monkeypatch.setattr("cardproof.cli.report._siege_figures", lambda *_: [])
    ran = cli(
        "report", "--output", tmp_path / "r.html", "--ask", "tichu.most-plays", "--timeout", 0.001, "--json"
    )
    assert (ran.code, ran.json["unknown"]) == (4, ["tichu.most-plays"])
    assert "not settled within 0.001 seconds" in (tmp_path / "r.html").read_text()


def test_a_witness_that_is_no_position_is_drawn_too():
    witness = {"hand": "7p 8p Jp", "gifts": "9p Tp", "plays": 3, "why": "no cards"}
    [story] = stories_of(GAMES["tichu"], Answer("yes", "witness", "", witness=witness))
    assert {s.row.name: len(s.row.cards) for s in story.stretches} == {"hand": 3, "gifts": 2}
