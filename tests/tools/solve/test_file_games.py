# ruff: noqa: E501

import runpy
from functools import cache

import pytest

from cardproof.games import find_game
from cardproof.native.space import NativeSpace
from cardproof.search import winnable
from cardproof.search.searcher import Limits
from cardproof.search.solver import solve, solver_for
from tests.native.games import edited, small_black_hole
from tests.sampling import some_in_each_run
from tests.tables import ROOT

BLACK_HOLE = ROOT / "examples/black_hole.py"
TOP, WON = "state.hole[-1].rank", "        return [0]\n"
HOLE = "    hole: tuple[Card, ...]\n"


def won_if(test):
    return WON, f"        return [0] if {test} else []\n"


# Each looks at more of the hole than the rank of its top card, in a way of its own.
RULES = {
    "as it is": (),
    "a buried card": won_if("state.hole[7].suit == 'c' and state.hole[3].suit == 'd'"),
    "the top's suit": (TOP, f"{TOP} - (state.hole[-1].suit == 'c')"),
    "a helper": (TOP, f"{TOP} - (second(state).suit == 'c')", "def start(", "def second(s):\n    pile = s.hole\n    return pile[-2:][0]\n\n\ndef start("),
    "a property": (HOLE, f"{HOLE}    early = property(lambda self: self.hole[2:5])\n", *won_if("len({c.suit for c in state.early}) == 3")),
    "the whole state": won_if("repr(state).count('c, Q') == 2"),
    "another field": (HOLE, f"{HOLE}    under: Card = ACE_OF_SPADES\n", "hole=(*", "under=state.hole[-1], hole=(*", TOP, f"{TOP} - (state.under.suit == 'c')"),
    "a pile that grows at the front": ("(*state.hole, fan[-1])", "(fan[-1],) + state.hole", TOP, "state.hole[0].rank - (state.hole[0].suit == 'd')"),
    "a check on each state": (HOLE, f"{HOLE}    odd: int = 0\n\n    def __post_init__(self):\n        object.__setattr__(self, 'odd', sum(c.suit == 'c' for c in self.hole[::2]))\n", *won_if("state.odd == 3")),
}  # fmt: skip


def verdicts(file, deals, compiles):
    game = find_game(str(file))
    solver = solver_for(NativeSpace(game), game.rules(), Limits(compiles, 500_000, 200))
    found = [solve(solver, [tuple(game.deal(game.rules(), seed))]).verdict for seed in range(deals)]
    assert solver.runner.remark is None
    return found


def true_verdicts(file, deals):
    game, own = find_game(str(file)), runpy.run_path(file)

    @cache
    def wins(state):
        ended = own["winners"](state)
        return (
            any(wins(own["apply"](state, move)) for move in own["moves"](state))
            if ended is None
            else bool(ended)
        )

    starts = (own["start"](tuple(game.deal(game.rules(), seed)), None) for seed in range(deals))
    return ["winnable" if wins(start) else "dead" for start in starts]


@pytest.mark.parametrize("compiles", [True, pytest.param(False, marks=pytest.mark.slow)])
@pytest.mark.parametrize("edits", some_in_each_run([(edits,) for edits in RULES.values()], 3), ids=RULES)
def test_against_a_search_that_leaves_nothing_out(tmp_path, monkeypatch, edits, compiles):
    monkeypatch.setattr(winnable, "_PATIENCE", 20)
    monkeypatch.setattr("cardproof.search.solver._CONFIRMED_STATES", 1)
    file = small_black_hole(tmp_path, *edits)
    assert verdicts(file, 20, compiles) == (truth := true_verdicts(file, 20))
    assert set(truth) == {"winnable", "dead"}


@pytest.mark.slow
def test_leaving_out_too_much_is_caught_while_searching(cli, tmp_path, monkeypatch):
    monkeypatch.setattr("cardproof.search.solver._CONFIRMED_STATES", 1)
    game = find_game(str(small_black_hole(tmp_path)))
    need = solver_for(NativeSpace(game), game.rules(), Limits(True, None, 200)).runner.program.need
    monkeypatch.setattr("cardproof.native.program.need_of_states", lambda *_: need)
    file = small_black_hole(tmp_path, *RULES["a buried card"])
    # Only a sample of the merges is checked, so some seeds need more deals.
    flags = "study", file, "--solve", "--deals", 20, "--seed", 4, "--jobs", 1, "--json"
    found, plain = cli(*flags).json, cli(*flags, "--using", "spec").json
    assert "disagree on whether two states are the same" in found["handed_back"]
    assert found["rows"] == plain["rows"]
    monkeypatch.setattr("cardproof.native.crosscheck.CrossCheck._have_one_future", lambda *_: True)
    assert verdicts(file, 20, True) != true_verdicts(file, 20)


def test_python_leaves_nothing_out(cli):
    compiled, plain = (
        cli("solve", BLACK_HOLE, "--seed", 19, "--using", way, "--json").json for way in ("engine", "spec")
    )
    assert (compiled["verdict"], plain["verdict"], plain["matters"]) == ("dead", "dead", {})
    assert compiled["states"] < plain["states"]


def test_a_game_that_goes_round_is_searched_whole(tmp_path, monkeypatch):
    """New starts forget unfinished states, which must lose none that a circle cut off."""
    monkeypatch.setattr(winnable, "_PATIENCE", 5)
    turning = "    if number < 0:\n        return replace(state, fans=state.fans[1:] + state.fans[:1])\n    fan = state"
    edits = "    fan = state", turning, "    return [number for", "    return [-1] + [number for"
    truth = true_verdicts(small_black_hole(tmp_path), 12)
    assert verdicts(small_black_hole(tmp_path, *edits, more="MAY_REPEAT = True"), 12, True) == truth
    assert set(truth) == {"winnable", "dead"}


def test_a_win_replays_and_a_dead_deal_says_what_mattered(cli, tmp_path):
    deal = cli("deal", BLACK_HOLE, "--seed", 32).out
    won = cli("solve", BLACK_HOLE, "--deal", deal.upper(), "--json", "--html", tmp_path / "won.html").json
    assert (won["verdict"], len(won["moves"])) == ("winnable", 51)
    assert f"seat 0: {won['moves'][-1][2:]}" in (tmp_path / "won.html").read_text()
    (position := tmp_path / "end.txt").write_text(f"deal: {won['deal']}\nmoves: {', '.join(won['moves'])}")
    assert find_game(str(BLACK_HOLE)).spec.read_state(position.read_text()).winners == (0,)
    dead = cli("solve", BLACK_HOLE, "--seed", 19)
    assert (dead.code, dead.out.startswith("Dead.")) == (0, True)
    assert "`hole`, only this can affect play: its length and the rank of its last item" in " ".join(
        dead.out.split()
    )


@pytest.mark.parametrize(
    ("flags", "reason"),
    [
        (("--states", 50), "in 50 states"),
        (("--memory", 100), "over 100 MB"),
        (("--states", 50, "--using", "spec"), "in 50"),
    ],
)
def test_a_limit_gives_unknown(cli, tmp_path, flags, reason):
    file = edited(tmp_path, "black_hole", *won_if("state.hole[9] == state.hole[8]"))
    found = cli("solve", file, "--seed", 1, *flags, "--json")
    assert (found.code, found.json["verdict"], reason in found.json["reason"]) == (4, "unknown", True)


def test_undecided_deals_widen_the_share(cli, tmp_path):
    flags = "study", small_black_hole(tmp_path), "--solve", "--deals", 30, "--jobs", 1, "--json"
    whole, cut = cli(*flags).json, cli(*flags, "--states", 16).json
    assert (whole["winnable"] + whole["dead"], whole["unknown"]) == (30, 0)
    assert cut["unknown"] == 30 - cut["winnable"] - cut["dead"] > 0
    sure, unsure = whole["rows"][0]["estimate"], cut["rows"][0]["estimate"]
    assert unsure["low"] < sure["low"] < sure["high"] <= unsure["high"]


@pytest.mark.parametrize(
    ("words", "said"),
    [
        (("solve",), "give --deal, --seed or --position"),
        (("study", "--solve", "--policy", "search"), "leave out --policy"),
        (("study", "--states", 5), "only --solve"),
    ],
)
def test_refusals(cli, words, said):
    ran = cli(words[0], BLACK_HOLE, *words[1:])
    assert (ran.code, said in ran.err) == (2, True)
