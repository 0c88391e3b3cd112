"""Conventions and house rules raise no false alarm if declared, and are worked out if not."""

import json
from itertools import combinations, product
from random import Random

import pytest

from cardproof.conform import check
from cardproof.games import ENTRIES, GAMES
from cardproof.tools.conform.conformance import fullest
from tests.tools.conform.conventional import VALUES, conventional
from tests.tools.conform.planting import planted, with_bug

slow = pytest.mark.slow


def every_pair():
    """A few engines in which each two values of two conventions meet."""
    rng, rows = Random(0), []
    unmet = {((a, x), (b, y)) for a, b in combinations(VALUES, 2) for x, y in product(VALUES[a], VALUES[b])}
    while unmet:
        drawn = [{name: rng.choice(values) for name, values in VALUES.items()} for _ in range(40)]
        rows.append(max(drawn, key=lambda row: len(unmet.intersection(combinations(row.items(), 2)))))
        unmet.difference_update(combinations(rows[-1].items(), 2))
    return rows


def test_the_pairs_are_of_every_convention():
    game = GAMES["tichu"]
    declared = fullest(ENTRIES["tichu"].conformance, game, game.rules()).declared
    assert declared.keys() - VALUES.keys() == {"cites_rules"}  # the example engine knows no rule's id


@pytest.mark.parametrize("examples", [2, pytest.param(25, marks=slow)])
@pytest.mark.parametrize(
    "ways",
    every_pair(),
    ids=lambda ways: " ".join(f"{v if k == 'phoenix' else k}" for k, v in ways.items() if v),
)
def test_an_engine_that_is_right_for_its_conventions_passes(ways, examples):
    report = check("tichu", conventional(**ways), examples=examples, levels=["judge", "list", "round"])
    assert report.ok, str(report)
    assert all(tally.passed for tally in report.levels.values())


def test_an_engine_that_takes_tricks_is_not_asked_about_a_trick_that_waits():
    assert check("tichu", conventional(takes_tricks=True, out_of_turn=True), levels=["judge"], examples=6).ok
    waiting = check("tichu", conventional(takes_tricks=False), levels=["judge"], examples=6)
    assert (waiting.ok, waiting.levels["judge"].left_out) == (True, 0)


@pytest.mark.parametrize(
    ("level", "ways"),
    [
        ("list", {"phoenix": "highest"}),
        ("round", {"gives_dragon": True}),
        ("round", {"deals_singly": True}),
        ("round", {"passes_to_take": True}),
        pytest.param("list", {"merges_suits": True, "spares_phoenix": True}, marks=slow),
        pytest.param("round", {"deals_at_once": True}, marks=slow),
        pytest.param("round", {"takes_tricks": False, "wish_step": True, "skips_opening": True}, marks=slow),
    ],
    ids=str,
)
def test_undeclared_conventions_are_worked_out(level, ways):
    report = check("tichu", conventional(declares=False, **ways), levels=[level], examples=3)
    assert not report.ok
    assert set(report.best_fit.changes) == {f'"{name}": {json.dumps(value)}' for name, value in ways.items()}


def test_lists_without_the_phoenixs_rank_fit_the_stricter_of_two_conventions():
    report = check("tichu", conventional(declares=False, phoenix="omitted"), levels=["list"], examples=3)
    assert (report.best_fit.changes, report.best_fit.failed_after) == (['"phoenix": "highest"'], 0)


@slow
def test_decisions_out_of_order_are_only_for_an_engine_that_declares_them():
    strict = conventional(grand_any_order=False)
    assert check("tichu", strict, levels=["round"], examples=6).ok
    claiming = check(
        "tichu", conventional(declares=False, grand_any_order=False), levels=["round"], examples=6
    )
    assert [failure.rule for failure in claiming.failures] == ["call.grand"]


def test_an_engine_that_gives_the_dragon_must_give_it_to_an_opponent():
    keeps = planted(' and self.table.cards != ["DRG"]:', ":", gives_dragon=True)
    assert "scores" in str(check("tichu", keeps, levels=["round"], examples=3))


@pytest.mark.parametrize("gives_dragon", [False, pytest.param(True, marks=slow)])
def test_a_winner_who_passes_to_take_need_not_once_out(gives_dragon):
    engine = conventional(passes_to_take=True, takes_tricks=False, gives_dragon=gives_dragon)
    report = check("tichu", engine, switches=["dragon_to_active"], levels=["round", "judge"], examples=3)
    assert report.ok, str(report)


def test_an_engine_that_does_not_wait_for_the_winners_pass_fails():
    report = check("tichu", planted(passes_to_take=True), levels=["round"], examples=1)
    assert report.best_fit.changes == ['"passes_to_take": false']


HOUSE = {"one_call_a_team": True, "no_call_after_first_out": True, "last_dragon_kept": True}
NUMBERS = {"double_win": 100, "target": 555}


def following(switches):
    return planted("self.rules = HOUSE_RULES |", f"self.rules = HOUSE_RULES | {switches} |")


@pytest.mark.parametrize("switches", [HOUSE | NUMBERS, {"no_grand": True, "target": 1}], ids=str)
def test_the_example_engine_follows_the_house_rules_that_are_set(switches):
    settings = [f"{name}={value}" for name, value in switches.items()]
    report = check("tichu", planted(), switches=settings, levels=["round", "score"], examples=4)
    assert report.ok, str(report)


@pytest.mark.parametrize(
    ("level", "switches"),
    [
        ("score", NUMBERS),
        ("score", {"double_win": 250, "target": 2000}),
        ("round", {"no_call_after_first_out": True}),
        *(
            pytest.param("round", {name: True}, marks=slow)
            for name in ("one_call_a_team", "last_dragon_kept", "no_grand", "dragon_to_active")
        ),
        pytest.param("round", HOUSE | {"double_win": 100}, marks=slow),
    ],
    ids=str,
)
def test_undeclared_house_rules_are_worked_out_and_the_printed_hello_passes(level, switches):
    report = check("tichu", following(switches), levels=[level], examples=6)
    hello = json.loads(next(line for line in str(report).splitlines() if line.startswith('  {"protocol"')))
    assert (report.ok, hello["switches"], report.best_fit.failed_after) == (False, switches, 0)
    engine = following(switches)
    engine.hello({"switches": {}})
    engine.hello = lambda request: hello
    assert check("tichu", engine, levels=[level], examples=6).ok


def test_a_switch_that_would_break_more_than_it_mends_is_not_offered():
    only_aces = ("sizes == [2, 3]", "(sizes == [2, 3] or (sizes == [5] and top == 14))")
    report = check("tichu", planted(*only_aces), levels=["name"], examples=10)
    assert (report.ok, report.best_fit, report.failures[0].switch) == (False, None, None)
    assert check("tichu", with_bug("five of a kind"), levels=["name"], examples=10).best_fit.changes == [
        "five_as_full_house=on"
    ]


@pytest.mark.parametrize(
    ("bug", "examples"), [("a second exchange", 6), pytest.param("a tichu on eight cards", 25, marks=slow)]
)
def test_a_convention_that_would_only_hide_a_bug_is_not_offered(bug, examples):
    report = check("tichu", with_bug(bug), levels=["round"], examples=examples)
    assert (report.ok, report.best_fit) == (False, None)
