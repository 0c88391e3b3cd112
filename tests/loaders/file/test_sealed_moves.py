import pytest

from tests.native.games import edited

BID = "turn=1 - seat)"
NOTED = (
    "    turn: int = 0\n",
    "    turn: int = 0\n    high: bool = False\n",
    BID,
    "turn=1 - seat, high=card.rank > 8)",
)
LEAKS = {
    "an open bid": (('"bids": "owner"', '"bids": "everyone"'), "", "`bids`"),
    "an open hand": (('"hands": "owner"', '"hands": "everyone"'), "", "`hands`"),
    "a public field": (NOTED, "", "`high`"),
    "the view": (NOTED, "view = lambda state, seat: {'bold': state.high}", "`bold`"),
    "the moves": (
        (
            *NOTED,
            "    return state.hands[state.turn]\n",
            "    return state.hands[state.turn][: 13 - 12 * state.high]\n",
        ),
        "view = lambda state, seat: {}",
        "the list of moves",
    ),
}


def violations(cli, file):
    flags = "--games", 3, "--seed", 1, "--using", "spec", "--failures", file.parent, "--json"
    return [
        (violation["check"], violation["message"])
        for violation in cli("check", file, *flags).json["failures"]
    ]


@pytest.fixture(autouse=True)
def little_shrinking(monkeypatch):
    monkeypatch.setattr("cardproof.tools.check.shrinker._EFFORT", 5)


@pytest.mark.parametrize(("edits", "more", "named"), LEAKS.values(), ids=LEAKS)
def test_a_sealed_bid_that_shows(cli, tmp_path, edits, more, named):
    [(check, message)] = violations(cli, edited(tmp_path, "goofspiel", *edits, more=more))
    assert (check, message.startswith(f"{named} gives away seat 0's sealed move to seat 1")) == (
        "secrecy",
        True,
    )


def test_a_bid_that_is_kept_or_is_not_sealed(cli, tmp_path):
    assert violations(cli, edited(tmp_path, "goofspiel", *NOTED, more="view = lambda state, seat: {}")) == []
    assert violations(cli, edited(tmp_path, "goofspiel", *NOTED, "SEALED = is_bidding", "")) == []


def test_a_win_that_needs_a_look_at_the_bid_is_not_called_forced(cli, tmp_path):
    small = 'standard_deck(suits="cds")', 'standard_deck("234", suits="cds")'
    flags = "--force", "win", "--seed", 1, "--json"
    assert cli("search", edited(tmp_path, "goofspiel", *small), *flags).json["answer"] == "unknown"
    assert cli("search", edited(tmp_path, "goofspiel", *small, "SEALED = is_bidding", ""), *flags).json[
        "forced"
    ][1]
