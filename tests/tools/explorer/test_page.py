"""`cardproof report`, read in a browser."""

import json
import re
from base64 import b64decode
from statistics import median

import pytest

from cardproof import catalogue
from cardproof.cli import run
from cardproof.games import GAMES
from cardproof.games.tower_siege import glossary
from cardproof.tools.explorer.witnesses import stories_of
from cardproof_proofs.answers import Answer
from tests.pages.browser import DESK, PHONE, is_in_view
from tests.tables import ROOT

ASKED = ("tichu.score-range", "tichu.switch.chaos", "teech.fewest-plays", "tower-siege.dead-deal")


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    path = tmp_path_factory.mktemp("report") / "rules.html"
    assert run(["report", f"--output={path}", "--deals=20", "--jobs=1", *(f"--ask={q}" for q in ASKED)]) == 0
    return path


@pytest.fixture(scope="module")
def shared(browser, report):
    """The page is large, so those tests that can share one visit do."""
    page, errors = browser.new_page(viewport=PHONE, offline=True), []
    page.on("pageerror", lambda error: errors.append(error))
    page.goto(report.as_uri())
    yield page
    page.close()
    assert errors == []


@pytest.fixture
def page(shared):
    shared.set_viewport_size(PHONE)
    shared.locator("search input").fill("")
    shared.evaluate("scrollTo(0, 0)")
    return shared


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
    label, figures = page.locator(".plot table").last.locator("tbody :is(th, td)").all_text_contents()[:2]
    assert label == f"{race['work']}, beside {race['baseline']}"
    spread = [median(race["ratios"]), min(race["ratios"]), max(race["ratios"])]
    assert [float(number) for number in re.findall(r"[\d.]+", figures)] == pytest.approx(spread, abs=0.06)


def test_searching_and_stepping_by_keyboard(visit, report):
    page = visit(report)
    page.keyboard.press("/")
    page.keyboard.insert_text("GREATEST Score round")
    assert page.locator("article.question:visible").count() == 1
    assert not page.locator("#teech").is_visible()

    page.locator("search input").fill("emptied teech.fewest-plays")
    story = by_id(page, "ask-teech.fewest-plays").locator(".story")
    hand = story.locator(".place:visible", has_text="hand 0").locator(".card")
    best = page.locator("article:visible").first.get_attribute("id")
    assert (best, hand.count()) == ("ask-teech.fewest-plays", 15)
    for key in ("Tab", "Tab", "End"):
        page.keyboard.press(key)
    assert (story.locator("output").text_content()[:7], hand.count()) == ("3 of 3:", 0)
    for key in ("Shift+Tab", "Enter", "Enter", "Enter", "Enter"):
        page.keyboard.press(key)
    assert (story.locator("output").text_content(), hand.count()) == ("0 of 3: The start", 15)

    page.get_by_role("link", name="Teech").press("Enter")
    assert page.locator("#teech").is_visible()


def test_the_finding_comes_first_with_the_words_that_it_needs(page):
    first = page.locator("article").first
    assert is_in_view(first.get_by_text(re.compile("^Too close to call: .* every seat has the same chance")))
    rows = {row.split()[0]: row for row in first.locator("tbody tr").all_inner_texts()}
    assert rows.keys() == {*GAMES["tower-siege"].spec.VARIANTS, *glossary.POLICIES}
    assert rows["add-up-7"].endswith("seven. The Ace counts 1, the Jack 11, the Queen 12 and the King 13.")
    assert first.locator("td").last.bounding_box()["width"] > 300


def test_search_takes_a_readers_words_and_shows_the_best_hit(page):
    best = page.locator("article:visible").first
    for words, wanted in {
        "unwinnable": "ask-tower-siege.dead-deal",
        "winnable": "ask-tower-siege.dead-deal",
        "cannot be won": "ask-tower-siege.dead-deal",
        "can\u2019t win": "ask-tower-siege.dead-deal",
        "bomb out of turn": "rule-tichu.bomb.any-time",
        "Can I bomb when it isn't my turn?": "rule-tichu.bomb.any-time",
        "mahjong": "rule-tichu.lead.first",
        "wishes bombs": "rule-tichu.wish.bomb",
        "Can the Dog be bombed?": "rule-tichu.dog.lead",
        "double victory": "rule-tichu.round.double-win",
    }.items():
        page.evaluate("scrollTo(0, 3000)")
        page.locator("search input").fill(words)
        assert (best.get_attribute("id"), is_in_view(best.locator("h3"))) == (wanted, True)
    assert page.locator("search output").text_content().endswith("found in part")
    assert "Seats 0 and 2 play against 1 and 3" in best.inner_text()
    page.locator("search input").fill("constructor")
    assert page.locator("search output").text_content() == "0 found"


def test_back_and_reload_keep_the_search(page):
    def listed():
        return page.evaluate("[...document.querySelectorAll('section:not([hidden]) article')].map(a => a.id)")

    page.set_viewport_size(DESK)
    whole, box = listed(), page.locator("search input")
    box.fill("wishes bombs")
    hits = listed()
    page.reload()
    assert (box.input_value(), listed()) == ("wishes bombs", hits)
    page.locator("nav a", has_text="Teech").click()
    assert (box.input_value(), listed(), is_in_view(page.locator("#teech > h2"))) == ("", whole, True)
    page.go_back()
    assert (box.input_value(), listed()) == ("wishes bombs", hits)


def test_a_switchs_witness_says_that_the_switch_is_off(page):
    story = by_id(page, "ask-tichu.switch.chaos").locator(".story")
    assert story.locator("figcaption").text_content() == "The witness, played with the switch chaos off"
    assert story.locator("li").last.text_content() == "seat 2: decline is legal with the switch chaos off"
    witness = {"position": "hand 0: 2j 3j 4j 5j PHX; hand 1: 6j; hand 3: 7j", "moves": ["2 3 4 5 PHX=1"]}
    answer = Answer("yes", "witness", "Here phoenix_as_one allows it.", witness=witness)
    [allowed] = stories_of(GAMES["tichu"], answer)
    assert "is illegal with the switch phoenix_as_one off: phoenix.wild" in allowed.endings[-1].sentence


def test_a_dead_deal_can_be_stepped_through_under_the_navigation_bar(page):
    story = by_id(page, "ask-tower-siege.dead-deal").locator(".story")
    pinned = story.locator(".line:visible .pinned")
    at_first = pinned.all_text_contents()
    story.get_by_role("slider").press("End")
    assert story.locator("output").text_content().startswith("12 of 12: seat ")
    assert (pinned.all_text_contents(), len(at_first)) == (at_first, 4)
    assert "locked since the start" in story.locator(".ending:visible").inner_text()
    story.evaluate("story => { story.scrollIntoView(); scrollBy(0, 250) }")
    assert [is_in_view(button) for button in story.get_by_role("button").all()] == [True] * 2


def test_the_figures_of_every_plot_fit_a_desk(page):
    page.set_viewport_size(DESK)
    for plot in page.locator(".plot").all():
        plot.locator("summary").click()
        assert plot.locator(".scroll").evaluate("box => box.firstChild.offsetWidth <= box.clientWidth")
        plot.locator("summary").click()


def test_nothing_is_told_by_colour_alone(page):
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
