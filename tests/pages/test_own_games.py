"""A user's game, stepped through in a browser."""

from collections import Counter
from dataclasses import dataclass
from typing import NamedTuple

import pytest

from cardproof import Card
from cardproof.loaders.file.tableau import piles
from cardproof.pages.scenes import changes, row_of
from tests.pages.browser import DESK, is_in_view

# Eleven fans, so that their order shows: 10 must not come before 2.
PATIENCE = """
from dataclasses import dataclass
from cardproof import Card, put

@dataclass(frozen=True)
class Rules:
    players: int = 1

@dataclass(frozen=True)
class State:
    fans: tuple
    hole: tuple

ZONES = {"fans": "everyone", "hole": "everyone"}

def deck(rules):
    return [Card(f"c{rank}", rank) for rank in range(22)]

def start(deal, rules):
    return State(tuple(deal[first : first + 2] for first in range(0, 22, 2)), ())

def moves(state):
    return [number for number, fan in enumerate(state.fans) if fan and fan[-1].rank == len(state.hole)]

def apply(state, number):
    return State(put(state.fans, number, state.fans[number][:-1]), (*state.hole, state.fans[number][-1]))

def winners(state):
    return [0] if len(state.hole) == 22 else None if moves(state) else []
"""
WINNABLE = [f"c{rank ^ 1}" for rank in range(22)]
DEAD = [*WINNABLE[:6], "c6", "c7", *WINNABLE[8:]]


@pytest.fixture
def game(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "patience.py").write_text(PATIENCE)
    return tmp_path / "patience.py"


def shown(story):
    return story.locator(".place:visible").evaluate_all(
        "all => all.map(pile => [...pile.querySelectorAll('b, .card')].map(n => n.textContent).join(' '))"
    )


def test_nested_zones_are_numbered_piles_to_the_win(viewed, game):
    _, page = viewed("solve", game, "--deal", " ".join(WINNABLE), "--using", "spec")
    fans = [f"fans {number} c{2 * number + 1} c{2 * number}" for number in range(11)]
    assert shown(page) == [*fans, "hole"]
    last_fan = page.locator(".place:visible", has_text="fans 10")
    place = last_fan.bounding_box()

    page.get_by_text("Next").click(click_count=3)
    assert page.locator("output").text_content() == "3 of 22: seat 0: 1"
    assert shown(page) == ["fans 0", "fans 1 c3", *fans[2:], "hole c0 c1 c2"]
    assert page.locator("mark:visible").all_text_contents() == ["c2"]
    assert (last_fan.bounding_box()["x"], page.locator(".ending:visible").count()) == (place["x"], 0)
    page.keyboard.press("End")
    assert page.locator(".ending:visible").all_text_contents() == ["Seat 0 wins the game."]


def test_a_dead_deal_is_played_to_its_loss(viewed, game):
    _, page = viewed("solve", game, "--deal", " ".join(DEAD), "--using", "spec")
    page.get_by_role("slider").press("End")
    assert page.locator("output").text_content() == "6 of 6: seat 0: 2"
    assert page.locator(".ending:visible").all_text_contents() == ["Nobody wins the game."]


def test_the_moves_are_links_and_the_buttons_stay_on_a_phones_screen(viewed, game):
    _, page = viewed("solve", game, "--deal", " ".join(WINNABLE), "--using", "spec")
    page.set_viewport_size({"width": 360, "height": 420})
    page.get_by_text("All moves").click()
    links, current = page.locator(".story li").get_by_role("link"), page.locator("[aria-current=step]")
    assert (links.count(), current.text_content()) == (23, "The start")
    assert [is_in_view(page.get_by_role("button", name=name)) for name in ("Back", "Next")] == [True] * 2

    links.nth(20).click()
    assert (page.locator("output").text_content(), current.count()) == ("20 of 22: seat 0: 9", 1)
    assert is_in_view(page.locator(".place:visible").first)
    page.get_by_text("Back").click()
    assert current.get_attribute("href") == "#game-1-move-19"
    page.set_viewport_size(DESK)
    page.reload()
    assert page.locator("output").text_content() == "20 of 22: seat 0: 9"


@pytest.mark.slow
def test_each_violation_of_a_check_is_marked_at_its_last_step(viewed, game):
    first = "    assert len(state.hole) != 1 or number % 2, '<i>even</i>'\n"
    second = "    if number == 3:\n        return State(put(state.fans, 3, ()), state.hole)\n"
    loose = PATIENCE.replace("fan[-1].rank == len(state.hole)", "True").replace("== 22", "== 3")
    game.write_text(loose.replace("number):\n", f"number):\n{first}{second}"))
    ran, page = viewed("check", game, "--games", 20, "--hunt", 0, "--seed", 1, "--json", code=1)
    failures, stories = ran.json["failures"], page.locator(".story").all()
    assert sorted(each["check"] for each in failures) == ["conservation", "crash"]
    for failure, story in zip(failures, stories, strict=True):
        seat, move = failure["moves"][-1].split()
        last = f"{len(failure['moves'])} of {len(failure['moves'])}: seat {seat}: {move}"
        assert story.locator("output").text_content() == last + " fails" * (failure["check"] == "crash")
        assert failure["message"] in story.locator(".ending.fault:visible").text_content()
        story.get_by_text("Back").click()
        assert story.locator(".ending:visible").count() == 0

    _, page = viewed("replay", *(each["record"] for each in failures), "--game", game, code=1)
    assert page.locator(".story .ending.fault:visible").count() == 2
    assert [each.split()[:2] for each in shown(page.locator(".story").first)[:11]] == [
        ["fans", str(number)] for number in range(11)
    ]


A, B, C = map(Card, "ABC")


class Slot(NamedTuple):
    card: Card
    is_up: bool


@dataclass
class Player:
    hand: list
    won: list
    chips: int


@pytest.mark.parametrize(
    ("zone", "items"),
    [
        ((A, B), {"z": "A B"}),
        (A, {"z": "A"}),
        (None, {"z": ""}),
        (frozenset({B, A}), {"z": "A B"}),
        (Counter([A, A]), {"z": "A A (A=2)"}),
        (([A], [], {B, C}), {"z 0": "A", "z 1": "", "z 2": "B C"}),
        ((((A,), (B,)), ((C,),)), {"z 0 0": "A", "z 0 1": "B", "z 1 0": "C"}),
        ({"red": [A, B], "blue": None}, {"z red": "A B", "z blue": ""}),
        (((2, A), (3, B)), {"z": "A B ([2 A] [3 B])"}),
        (((Slot(A, False), Slot(B, True)), ()), {"z 0": "A B ([A false] [B true])", "z 1": ""}),
        ((None, A), {"z": "A (none A)"}),
        ([Player([A], [B], 5)], {"z 0 hand": "A", "z 0 won": "B", "z 0 chips": " (5)"}),
    ],
)
def test_a_zone_of_any_shape_is_drawn_whole(zone, items):
    drawn = {name: " ".join(cards or ()) + (text and f" ({text})") for name, cards, text in piles("z", zone)}
    assert drawn == items


def test_of_equal_cards_the_one_that_arrived_is_marked():
    [row] = changes({"pile": row_of("pile", "AB")}, {"pile": row_of("pile", "ABA")}).values()
    assert [face.marked for face in row.cards] == [False, False, True]
