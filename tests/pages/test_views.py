"""`--html`, notebooks, and users' text in all that shows it."""

import csv
import io
import re
import shlex

import pytest

from cardproof import Card
from cardproof.questions import Question
from cardproof.questions.tichu import hand
from cardproof.tichu import Board, Round
from cardproof.tools.study.tables import as_csv
from tests.tables import ROOT

LOG = (ROOT / "examples/logs/generated-1.tch").read_text()
HOSTILE = "<img src=x onerror=alert(1)>&amp;\x1b[2J\u202e"
AS_SHOWN = r"<img src=x onerror=alert(1)>&amp;\x1b[2J\u202e"


def fact(page, name):
    return page.locator(".story").first.locator(".fact:visible", has_text=name).text_content()


def test_a_broken_log_opens_where_it_breaks(viewed, tmp_path):
    (tmp_path / f"{HOSTILE}.tch").write_text(
        LOG.replace("Ergebnis:", "<script>alert(1)</script>\nErgebnis:", 1)
    )
    ran, page = viewed("replay", tmp_path / f"{HOSTILE}.tch", code=1)
    place, message = page.locator("main > .scroll tbody :is(th, td)").all_text_contents()
    assert f"{AS_SHOWN}.tch:" in place
    assert "'<script>alert(1)</script>'" in message
    assert (page.locator("img").count(), page.locator("script").count()) == (0, 1)
    assert (fact(page, "phase"), page.locator(".story").count()) == ("phase scored", LOG.count("Ergebnis"))
    assert AS_SHOWN in ran.out


def test_a_logs_rounds_add_up_and_a_broken_one_shows_its_illegal_move(viewed, tmp_path):
    first, second = (list(map(int, each)) for each in re.findall(r"Ergebnis: (\S+) - (\S+)", LOG)[:2])
    lines = LOG.splitlines(keepends=True)
    third = [number for number, line in enumerate(lines) if "Ergebnis" in line][1]
    singles = [n for n, line in enumerate(lines) if n > third and re.fullmatch(r"\(\d\)\w+: \w\d \n", line)]
    lines.insert(singles[0], lines[singles[0]])
    (tmp_path / "log.tch").write_text("".join(lines))
    ran, page = viewed("replay", tmp_path / "log.tch", "--json", code=1)

    [problem], broken = ran.json["problems"], page.locator(".story").first
    seat, rank = lines[singles[0]][1], lines[singles[0]][-3]
    assert re.fullmatch(
        rf"(\d+) of \1: seat {seat}: .*{rank}. is illegal", broken.locator("output").inner_text()
    )
    assert broken.locator(".ending:visible").inner_text() == f"✗ {problem['rule']}: {problem['message']}"

    story = page.locator(".story", has_text="log.tch, round 2")
    story.get_by_role("slider").press("End")
    before, *_, total = (row.split() for row in story.locator(".score tbody tr").all_inner_texts())
    assert before == ["before", *map(str, first)] != ["before", "0", "0"]
    assert total == ["total", *(str(one + other) for one, other in zip(first, second, strict=True))]


def test_an_engines_failures_are_drawn_and_its_words_stay_text(viewed, tmp_path):
    (tmp_path / "engine.py").write_text(
        "LEVELS = ['name', 'judge']\n"
        "class Engine:\n"
        f"    def hello(self, request): return dict(protocol=1, levels=LEVELS, name={HOSTILE!r})\n"
        f"    def name(self, request): raise ValueError({HOSTILE!r})\n"
        "    def judge(self, request): return {'legal': True}\n"
    )
    ran, page = viewed(
        "conform", "teech", "--python", f"{tmp_path}/engine.py:Engine", "--examples", 1, "--json", code=1
    )
    assert [h.split()[0] for h in page.locator("h2").all_text_contents()] == [
        f["rule"] for f in ran.json["failures"]
    ]
    assert len(ran.json["failures"]) > 2
    for failure in ran.json["failures"]:
        assert page.locator(f"[id='{failure['rule']}'] .example").count() == len(failure["examples"])
    assert page.locator("[id='play.not-held'] .card").count() > 0
    assert AS_SHOWN in page.locator("[id='engine.error'] .lines").first.text_content()
    assert page.get_by_text(f"Engine: {AS_SHOWN}").count() == 1
    assert (page.locator("img").count(), page.locator("script").count()) == (0, 1)


def test_a_won_deal_of_tower_siege_steps_to_its_win(cli, viewed):
    _, page = viewed("solve", "tower-siege", "--deal", cli("deal", "tower-siege", "--seed", 1).out)
    page.get_by_role("slider").press("End")
    assert fact(page, "winner") == "winner " + page.locator("main p").first.text_content().split()[2]


def test_a_dead_deal_steps_into_its_lock(viewed):
    _, page = viewed("solve", "tower-siege", "--check", ROOT / "tests/releases/0.1.0/certificate.json")
    lines = page.locator(".place:visible", has_text="line")
    locked = lines.filter(has=page.locator(".pinned"))
    assert locked.count() < lines.count() == 4
    page.get_by_text("All moves").click()
    page.get_by_role("link", name="the table is now locked").click()
    assert locked.count() == 4
    step = page.locator("output").text_content().split()[0]
    page.get_by_role("slider").press("End")
    assert locked.count() == 4
    assert (
        page.locator(".ending:visible")
        .inner_text()
        .startswith(f"The table has been locked since move {step}.")
    )


@pytest.mark.parametrize(("dealer", "scores"), [("9 9 A X", "scores 1 0"), ("A A A 2 X", "scores 0 1")])
def test_a_hand_of_teech_steps_to_its_winner(viewed, dealer, scores):
    _, page = viewed("solve", "teech", "--leader", "5 6 7 K K 2", "--dealer", dealer)
    page.get_by_role("slider").press("End")
    assert fact(page, "scores") == scores


def test_a_marked_game_of_teech(viewed):
    _, page = viewed("solve", "teech", "--record", ROOT / "tests/releases/0.1.0/records/teech.json")
    assert page.locator("tbody :is(th, td)").all_text_contents()[:3] == [
        "3",
        "seat 0: pass",
        "seat 0: sequence: A 2 X",
    ]


@pytest.mark.parametrize(
    ("study", "plots"), [("tichu --deals 50", 2), ("examples/hollywood.py --deals 9 --against players=3", 1)]
)
def test_a_study_has_the_figures_that_it_prints(viewed, monkeypatch, study, plots):
    monkeypatch.chdir(ROOT)
    ran, page = viewed("study", *shlex.split(study), "--jobs", 1)
    shown = " ".join(page.locator("main > p, main > .scroll :is(th, td)").all_text_contents())
    assert shown.replace("measure ", "").replace(",", "").split() == ran.out.replace(",", "").split()
    assert page.locator("dt").count() > 5
    assert page.evaluate("[...document.images].map(image => image.naturalWidth > 0)") == [True] * plots


@pytest.mark.parametrize(
    ("page", "complaint"), [("log.tch", "also uses"), ("no/page.html", "its folder is missing")]
)
def test_a_page_that_cannot_be_written_is_refused_first(cli, tmp_path, page, complaint):
    (tmp_path / "log.tch").write_text(LOG)
    ran = cli("replay", tmp_path / "log.tch", "--html", tmp_path / page)
    assert (ran.code, ran.out, complaint in ran.err) == (2, "", True)
    assert (tmp_path / "log.tch").read_text() == LOG


def test_a_notebook_draws_cards_positions_and_answers(visit, tmp_path):
    answer = Question("Four Kings?", hand(0).holds("K K K K"), smallest=True).ask()
    board = Board.from_position("hand 0: 5j 5s; hand 1: 9j; hand 2: Kp; hand 3: PHX")
    values = Card("Th"), Card("<b>x</b>"), board.parse_move("5 5"), board, Round(board), answer
    cells = [value._repr_html_() for value in values]
    (tmp_path / "cells.html").write_text(
        '<meta name="viewport" content="width=device-width">' + "".join(cells)
    )
    page = visit(tmp_path / "cells.html")
    drawn = [" ".join(cell.locator(".card").all_text_contents()) for cell in page.locator(".cardproof").all()]
    assert drawn[:5] == ["Th", "<b>x</b>", "5j 5s", "5j 5s 9j Kp PHX", "5j 5s 9j Kp PHX"]
    assert drawn[5].startswith("Kj Ks Kp Kt")
    assert page.evaluate("getComputedStyle(document.querySelector('.card')).borderTopStyle") == "solid"


def test_text_stays_text_in_a_csv_cell():
    texts = ["=1+1", "+1", "-1", " @SUM(A1)", "\t=1", 'a,"b"\n']
    rows = list(csv.reader(io.StringIO(as_csv([{"=name": text, "change": -1.5} for text in texts]))))
    assert [row[0] for row in rows] == ["'=name", "'=1+1", "'+1", "'-1", "' @SUM(A1)", r"\t=1", 'a,"b"\n']
    assert rows[1][1] == "-1.5"
