import pytest

from cardproof.tools.check import shrinker
from tests.loaders.file.tutorial import line_with
from tests.native.games import edited
from tests.tables import ROOT

LEAK = ROOT / "tests/data/faults/secrecy_leak.py"
NOTE = "    turn: int = 0\n", "    turn: int = 0\n    note: object = 0\n"


@pytest.fixture(autouse=True)
def short_shrinking(monkeypatch):
    monkeypatch.setattr(shrinker, "_EFFORT", 60)


@pytest.fixture
def noting(game):
    """The tutorial's game, in which each move sets the public field `note`."""

    def write(expression, more=""):
        apply = "plain = apply\ndef apply(old, move):\n    new = plain(old, move)\n"
        return game(*NOTE, more=f"{apply}    return replace(new, note={expression})\n{more}")

    return write


def checked(cli, file, *flags, games=10):
    return cli("check", file, "--games", games, "--hunt", 0, "--seed", 1, "--json", *flags).json


def listed(cli, file, *flags):
    found = checked(cli, file, *flags)
    assert found["ok"]
    return [each["field"] for each in found["reveals"]]


def test_a_field_is_listed_with_two_games(cli, tmp_path):
    [found] = checked(cli, LEAK, "--html", tmp_path / "page.html")["reveals"]
    assert (found["field"], found["declared"]) == ("top", False)
    assert [each["value"] for each in found["games"]] == [each["deal"][1] for each in found["games"]]
    assert len({each["value"] for each in found["games"]}) == 2
    assert "depends on cards hidden from seat" in (tmp_path / "page.html").read_text()
    assert "`top` depends on cards hidden" in cli("check", LEAK, "--games", 10, "--hunt", 0).out


@pytest.mark.parametrize(
    "expression",
    [
        "sum(card.rank for card in new.hands[0])",
        "old.stock[0].rank if move == 'draw' else 0",
        "new.stock[0].suit if new.stock and len(new.pile) == 4 else ''",
    ],
)
def test_a_leak_is_listed_and_becomes_a_violation_once_reveals_are_declared(cli, noting, expression):
    assert listed(cli, noting(expression)) == ["note"]
    [found] = checked(cli, file := noting(expression, "REVEALS = []"))["failures"]
    assert (found["check"], found["rule"], found["place"]) == ("secrecy", "note", line_with("REVEALS", file))
    assert cli("check", file, "--replay", found["record"]).code == 1
    file = noting(expression, "REVEALS = ['note']")
    assert cli("check", file, "--replay", found["record"]).code == 0
    assert [each["declared"] for each in checked(cli, file)["reveals"]] == [True]


@pytest.mark.parametrize(
    "expression",
    [
        "sum(card.rank for card in new.pile)",
        "(len(new.stock), len(new.hands[0]))",
        "sum(card.rank for cards in (new.stock, *new.hands) for card in cards)",  # follows from the pile
        "sum(card.rank for card in new.hands[0]) if winners(new) is not None else 0",
    ],
)
def test_what_a_seat_can_work_out_is_not_listed(cli, noting, expression):
    assert listed(cli, noting(expression, "REVEALS = []")) == []


def test_a_view_decides_what_is_public(cli, noting):
    total = "sum(card.rank for card in new.hands[0])"
    view = "def view(state, seat):\n    return {{'total': state.note if seat == {} else None}}"
    assert listed(cli, noting(total, view.format(0))) == []
    assert listed(cli, noting(total, view.format(1))) == ["total"]


def test_a_declared_entry_may_read_hidden_cards_directly(cli, game):
    view = "def view(state, seat):\n    return {'top': state.stock[:1]}\n"
    assert checked(cli, game(more=view), games=1)["failures"][0]["check"] == "secrecy"
    assert listed(cli, game(more=view + "REVEALS = ['top']")) == ["top"]


def test_the_order_of_a_shuffle_is_hidden_too(cli, game):
    code = """
def to_shuffle(state):
    return state.stock if len(state.pile) == 3 and not state.note and len(state.stock) > 1 else ()
def shuffled(state, order):
    return replace(state, stock=order, note=order[0].rank)
"""
    [found] = checked(cli, game(*NOTE, more=code))["reveals"]
    assert "in the shuffle at move" in found["message"]


def test_a_deck_may_have_duplicates(cli, noting):
    more = "def deck(rules):\n    return standard_deck('234', suits='cd') * 2"
    assert listed(cli, noting("sum(card.rank for card in new.hands[0])", more)) == ["note"]


def test_the_name_may_mean_something_else(cli, game):
    ran = cli("check", game(more="REVEALS = 3"), "--games", 1, "--hunt", 0)
    assert (ran.code, "REVEALS is not a list of names" in ran.out) == (0, True)


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(2, 5))
@pytest.mark.parametrize(
    "late",
    [
        "len(state.played) == 36 and QUEEN_OF_SPADES in hands[taker]",
        "len(state.played) == 20 and sum(card.rank for card in hands[0])",
    ],
)
def test_a_leak_in_one_late_trick_is_found(cli, tmp_path, seed, late):
    file = edited(
        tmp_path,
        "hearts",
        *NOTE,
        "state, hands=hands, trick=(),",
        f"state, note={late}, hands=hands, trick=(),",
    )
    found = cli("check", file, "--hunt", 0, "--seed", seed, "--failures", tmp_path, "--json").json
    assert "note" in [each["rule"] for each in found["failures"]]


@pytest.mark.slow
@pytest.mark.parametrize("name", ["black_hole", "bum_game", "goofspiel", "hearts", "hollywood"])
def test_the_examples_reveal_only_what_they_declare(cli, name):
    found = checked(cli, ROOT / "examples" / f"{name}.py", games=30)
    assert (found["ok"], all(each["declared"] for each in found["reveals"])) == (True, True)
