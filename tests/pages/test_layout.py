"""Games and tables, on a phone and on a desk."""

import pytest

from cardproof.base.figures import Table
from cardproof.games import GAMES
from cardproof.pages.results import result_page
from cardproof.pages.scenes import story_of
from tests.pages.browser import DESK, PHONE, is_in_view

TICHU = """scores: 300 0; call 1: tichu; hand 0: Kj; hand 1: 2j 3j 4j 5j 6j 7j 8j 9j Tj Jj Qj 2s 3s 4s
hand 2: 5s 6s 7s 8s 9s Ts Js Qs Ks As 2p 3p 4p 5p; hand 3: 6p 7p 8p 9p Tp Jp Qp Kp Ap 2t 3t 4t 5t 6t
tricks 1: 7t 8t 9t Tt Jt Qt Kt At"""
ROUND = ["K", "pass", "pass", "pass", "take", "2j 3j 4j 5j 6j 7j 8j 9j Tj Jj Qj", "pass", "pass", "take"]
ROUND += ["2s", "As", "pass", "pass", "take", "2p 3p 4p 5p 6s", "pass", "pass", "take", "5s", "pass", "pass"]
ROUND += ["take", "7s 8s 9s Ts Js Qs Ks"]
SIEGE = (
    "hand 0: 2s 9s; hand 1: 4h; line 0: 2d; line 1: 3c 4c 5c 6c 7c 8c 9c Tc Jc Qc Kc Ac 3d 4d 5d; pile: 9d"
)
ESTIMATE = "100.0% (96.3-100.0)"
WIDE = Table(
    ["variant", "players", "won", "stalled", "cut off", "turns to win", "shares"],
    [
        [
            "per-turn-clockwise",
            4,
            ESTIMATE,
            ESTIMATE,
            ESTIMATE,
            "110.5 (108.8 to 112.3)",
            "  ".join([ESTIMATE] * 4),
        ]
    ]
    * 20,
    naming=2,
)


@pytest.fixture
def page(visit, tmp_path):
    tichu, siege = GAMES["tichu"], GAMES["tower-siege"]
    stories = [
        story_of(tichu, "", tichu.spec.read_state(TICHU), ROUND),
        story_of(siege, "", siege.spec.read_state(SIEGE), ["attack 0 2s", "assault 0"]),
    ]
    (tmp_path / "page.html").write_text(result_page("A page", ["It opens.", WIDE], stories), "utf-8")
    return visit(tmp_path / "page.html")


def test_stepping_through_a_round(page):
    story = page.locator(".story").first
    story.evaluate("story => story.scrollIntoView()")
    assert [is_in_view(story.locator(".fact:visible", has_text=name)) for name in ("turn", "scores")] == [
        True
    ] * 2
    assert "Seats 0 and 2 play against 1 and 3" in (key := story.locator(".key").inner_text())
    assert "p pagoda ♦" in key

    story.get_by_text("Next").click()
    for pressed, step in (("ArrowRight", 2), ("ArrowLeft", 1), ("Home", 0), ("End", len(ROUND))):
        assert not story.locator(".ending").is_visible()
        page.keyboard.press(pressed)
        assert story.locator("output").text_content().startswith(f"{step} of")
        hands = story.locator(".place:visible > b", has_text="hand")
        assert hands.all_text_contents() == [f"hand {seat}" for seat in range(4)]
    ending = " ".join(" ".join(story.locator(".ending, .score").all_inner_texts()).split())
    assert ending.startswith("Seats 0 and 2 win this deal: 200 to -100.")
    assert ending.endswith("+200 round.double-win seat 1's Tichu, lost -100 score.calls total 500 -100")


@pytest.mark.parametrize("screen", [PHONE, DESK], ids=["phone", "desk"])
def test_a_long_line_shows_its_head(page, screen):
    page.set_viewport_size(screen)
    story = page.locator(".story").last
    story.evaluate("story => story.scrollIntoView()")
    cards = story.locator(".place", has_text="line 1").locator(".card")
    assert (cards.first.bounding_box()["y"], is_in_view(cards.last)) == (cards.last.bounding_box()["y"], True)
    story.get_by_role("slider").press("End")
    assert story.locator(".ending").inner_text() == "Seat 0 wins the game."


def test_a_wide_table_fits_a_desk_and_keeps_its_headings_on_a_phone(page):
    table = page.locator("main > .scroll")
    hidden = [th for th in table.locator("thead th").all() if not is_in_view(th)]
    page.wait_for_selector(f".cue:has-text('Scroll sideways for {len(hidden)} more columns')")
    table.evaluate("box => { box.scrollIntoView(); box.scrollTo(9999, 9999) }")
    column, row = table.locator("thead th").last, table.locator("tbody th").last
    assert (row.text_content(), is_in_view(row), is_in_view(column)) == ("per-turn-clockwise, 4", True, True)
    page.set_viewport_size(DESK)
    page.wait_for_selector("main > .scroll.fits")
    page.evaluate("scrollTo(0, 400)")
    assert (page.locator("main > .cue").count(), is_in_view(column)) == (0, True)
    assert table.evaluate("box => box.scrollWidth - box.clientWidth") == 0
    assert table.locator(".piece > span").evaluate_all(
        "all => all.every(n => n.getClientRects().length == 1)"
    )
