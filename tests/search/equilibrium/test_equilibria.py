from pathlib import Path

import numpy as np
import pytest

from cardproof.games import find_entry
from cardproof.loaders.policies import find_policy
from cardproof.search.equilibrium import linear_program
from cardproof.search.equilibrium.solution import solve_equilibrium
from tests.search.equilibrium.oracle import best_response
from tests.tables import ROOT

GAMES = Path(__file__).parent / "games"
KUHN = ROOT / "tests/releases/0.1.0-5513a3e/inputs/kuhn.py"
GOOFSPIEL = ROOT / "examples/goofspiel.py"
SCORES = "    return [pot if seat in winners(state) else -pot for seat in (0, 1)]"
SHOWDOWN = "        return [0 if state.hands[0][0].rank > state.hands[1][0].rank else 1]"
LETTER = "    letter = {"


@pytest.fixture
def edited(tmp_path):
    def write(*edits, game=KUHN):
        code = Path(game).read_text()
        for old, new in zip(edits[::2], edits[1::2], strict=True):
            assert code.count(old) == 1
            code = code.replace(old, new)
        (file := tmp_path / "edited.py").write_text(code)
        return file

    return write


@pytest.fixture
def solve(cli):
    return lambda file, *flags: cli("solve", str(file), "--equilibrium", "--json", *flags)


def test_kuhn(solve):
    found = solve(KUHN).json
    assert (found["value"], found["information_sets"]) == (pytest.approx(-1 / 18, abs=1e-12), 12)
    assert 0 <= found["exploitability"] < 1e-12
    second = {tuple(row["view"].values()): row for row in found["strategy"] if row["seat"] == 1}
    assert second["Qs", "b"]["moves"] == pytest.approx({"call": 1 / 3, "fold": 2 / 3})
    assert (second["Ks", "b"]["never"], second["Js", "b"]["never"]) == (["fold"], ["call"])


def test_the_text_and_the_page(cli, edited, tmp_path):
    file = edited(
        '["check", "bet"]',
        '["check", "bet", "<b>"]',
        '{"check"',
        '{"<b>": "xf", "check"',
        "pot = 2 if",
        "pot = 9 if 'x' in state.history else 2 if",
    )
    text = cli("solve", str(file), "--equilibrium", "--html", str(tmp_path / "page.html")).out
    assert "-0.0555556 (-1/18)" in text
    assert "Seat 1 never plays these at all: <b>." in text
    assert "never plays these at all: &lt;b&gt;" in (tmp_path / "page.html").read_text()


def test_leduc(solve):
    found = solve(GAMES / "leduc.py").json
    assert (found["value"], found["information_sets"]) == (pytest.approx(-0.085606424, abs=1e-9), 936)


@pytest.mark.parametrize("salt", range(2))
@pytest.mark.parametrize("more", ["", "EAGER = id"])
def test_a_plain_best_response_agrees(edited, salt, more):
    entry = find_entry(str(edited("ZONES =", f"{more}\nZONES =", game=GAMES / "swap_bluff.py")))
    rules = entry.game.rules(None, [f"salt={salt}"])
    solved = solve_equilibrium(entry.space, rules)
    assert [best_response(entry, rules, solved, seat) for seat in (0, 1)] == pytest.approx([solved.value] * 2)


def test_a_wrong_solution_is_caught(monkeypatch, solve):
    def uniform(tree, seconds):
        return 1 / np.bincount(tree.set_of)[tree.set_of]

    monkeypatch.setattr(linear_program, "equilibrium_strategy", uniform)
    result = solve(KUHN)
    assert (result.code, result.json["exploitability"]) == (4, pytest.approx(11 / 24))  # as in OpenSpiel
    assert "short of an equilibrium" in result.json["remarks"][0]
    entry = find_entry(str(GAMES / "swap_bluff.py"))
    solved = solve_equilibrium(entry.space, rules := entry.game.rules(None, ["salt=1"]))
    assert solved.bounds == pytest.approx([best_response(entry, rules, solved, seat) for seat in (1, 0)])


@pytest.mark.parametrize(
    ("scores", "flags", "value", "is_low"),
    [
        ("[10 + won, 10 - won]", [], 10 - 1 / 18, False),
        ("[2 - won, 2 + won]", [], 2 + 1 / 18, True),
        ("[100 + won, -won]", [], 100 - 1 / 18, False),
        ("[-won, 100 + won]", [], 1 / 18, True),
        ("[won * 1e-8, -won * 1e-8]", [], -1e-8 / 18, False),
        ("[max(won, 0), max(-won, 0)]", ["--payoff", "lead"], -1 / 18, False),
        ("[won, -won]", ["--payoff", "wins"], 0, False),
    ],
)
def test_kinds_of_scores(solve, edited, scores, flags, value, is_low):
    found = solve(
        edited(SCORES, f"    won = pot if winners(state) == [0] else -pot\n    return {scores}"), *flags
    ).json
    assert (found["value"], found["lower_is_better"]) == (pytest.approx(value, rel=1e-9), is_low)


def test_scores_that_disagree_with_the_winners_get_a_remark(solve, edited):
    found = solve(edited("pot = 2 if", "pot = -0.5 if")).json
    assert "do not show clearly" in found["remarks"][0]


def test_a_game_of_dice_without_scores(solve):
    found = solve(GAMES / "liars_dice.py").json
    assert (found["value"], found["payoff"]) == (pytest.approx(1 / 9), "wins")


@pytest.mark.parametrize("settings", [["sides=3"], pytest.param(["sides=5"], marks=pytest.mark.slow)])
def test_openspiel_agrees_on_liars_dice(settings):
    pyspiel = pytest.importorskip("pyspiel")
    entry = find_entry(str(GAMES / "liars_dice.py"))
    solved = solve_equilibrium(entry.space, rules := entry.game.rules(None, settings))
    game = pyspiel.load_game("liars_dice", {"dice_sides": rules.sides})
    solver = pyspiel.CFRPlusSolver(game)
    for _ in range(100):
        solver.evaluate_and_update_policy()
    policy = solver.average_policy()
    value = pyspiel.expected_returns(game.new_initial_state(), policy, -1, True)[0]
    assert abs(solved.value - value) <= pyspiel.nash_conv(game, policy) < 0.01


def test_cards_that_nobody_reads_cost_nothing(solve, edited):
    found = solve(edited('"JQK", suits="s"', '"23456789TJQKA", suits="s"')).json
    assert (found["information_sets"], found["states"]) == (4 * 13, 9 * 13 * 12)


@pytest.mark.parametrize(
    "test",
    [
        "state.rest[0] is CARDS[2]",
        "(state.rest[0],) == CARDS[2:]",
        "CARDS[1] < state.rest[0]",
        "state.rest[0] in {CARDS[2]}",
        "'K' in str(state.rest)",
        "copy.deepcopy(state).rest[0].rank == 13",
        "copy.copy(state.rest[0]).rank == 13",
        "swallowed(state.rest[0])",
    ],
)
def test_every_way_to_read_a_card_draws_it(solve, edited, test):
    helpers = (
        "import copy\nCARDS = standard_deck('JQK', 's')\n"
        "def swallowed(card):\n    try:\n        return card.rank == 13\n    except:\n        return False\n"
    )
    file = edited(
        *("ZONES =", f"{helpers}ZONES =", 'standard_deck("JQK", suits="s")', "CARDS"),
        *(SHOWDOWN, f"        return [0 if {test} else 1]"),
        *('["call", "fold"] if state.history.endswith("b") else ["check", "bet"]', '["check"]'),
    )
    assert solve(file).json["value"] == pytest.approx(1 / 3 - 2 / 3)


def test_a_seat_remembers_what_has_left_its_view(solve, edited):
    view = "def view(state, seat):\n    return state.history[-1:]\n\n\n"
    hands = '"hands": lambda state, seat: [] if state.history else [seat]'
    file = edited("def deck", f"{view}def deck", '"hands": "owner"', hands)
    found = solve(file).json
    assert found["value"] == pytest.approx(-1 / 18)
    assert ["sees hands 1: Ks", "sees hands 1: 1 hidden, view: b"] in [
        row["history"] for row in found["strategy"]
    ]


@pytest.mark.parametrize("shown", ["True if bet else 1", "Bet(1) if bet else Check(1)"])
def test_values_that_python_calls_equal_are_told_apart(solve, edited, shown):
    """Seat 1 has the same moves after a bet and a check, so only its view tells it which was made."""
    file = edited(
        "def deck",
        "from collections import namedtuple\nBet, Check = namedtuple('Bet', 'n'), namedtuple('Check', 'n')\n"
        f"def view(state, seat):\n    bet = state.history.endswith('b')\n    return {shown}\ndef deck",
        '["call", "fold"] if state.history.endswith("b") else ["check", "bet"]',
        '["high", "low"]',
        LETTER,
        '    names = ["call", "fold"] if state.history.endswith("b") else ["bet", "check"]\n'
        f'    move = names[move == "low"]\n{LETTER}',
    )
    assert solve(file).json["value"] == pytest.approx(-1 / 18)


def test_sealed_bids_are_not_seen(solve, edited):
    small = 'standard_deck(suits="cds")', 'standard_deck("23", suits="cds")'
    assert solve(edited(*small, game=GOOFSPIEL), "--payoff", "lead").json["value"] == pytest.approx(0)
    pennies = "[0] if state.spent[0].rank == state.spent[1].rank else [1]"
    ending = "[seat for seat, score in enumerate(scores(state)) if score == max(scores(state))]"
    for audience, value in ('"owner"', 0), ('"everyone"', -1):
        file = edited(*small, ending, pennies, '"bids": "owner"', f'"bids": {audience}', game=GOOFSPIEL)
        assert solve(file, "--payoff", "wins").json["value"] == pytest.approx(value)


RARE = "if state.history == 'kb' and state.hands[0][0].rank == 2 and state.hands[1][0].rank == 9"
LARGER = '"JQK", suits="s"', '"23456789", suits="s"'


@pytest.mark.parametrize(
    ("edits", "flags", "message"),
    [
        ((SCORES, "    return [pot, pot]"), [], "not zero-sum: the scores add up to 2 in one game (deal: "),
        ((SHOWDOWN, "        return [0, 1] * ('b' in state.history)"), ["--payoff", "wins"], "nobody wins"),
        (("def scores", "def unused"), ["--payoff", "lead"], "needs a function scores"),
        ((), ["--states", "40"], "more than the limit of 40 states"),
        ((), ["--seed", "1"], "covers every deal"),
        (('"JQK", suits="s"', "", "ZONES =", "A = type\nZONES ="), [], "uses `type`"),
        (('["check", "bet"]', '["check", "bet"][: state.rest[0].rank - 10]'), [], "moves depend on what"),
        ((LETTER, f"    if move == 'fold':\n        return state\n{LETTER}"), [], "perhaps for ever"),
        (
            (*LARGER, LETTER, f"    {RARE}:\n        1 / 0\n{LETTER}"),
            [],
            "in apply(): division by zero (deal: 2s 9s",
        ),
        (
            (*LARGER, '    return ["call"', f'    {RARE}:\n        return []\n    return ["call"'),
            [],
            "no legal",
        ),
        (
            (*LARGER, "ZONES =", f"LAWS = {{'rare': lambda state: False {RARE} else True}}\nZONES ="),
            [],
            "'bet' breaks the law 'rare' (deal: 2s 9s",
        ),
        (
            (
                *LARGER,
                "deal[2:]",
                "list(deal[2:])",
                LETTER,
                f"    {RARE}:\n        state.rest.reverse()\n{LETTER}",
            ),
            [],
            "apply() changes `rest`",
        ),
        (
            (
                *LARGER,
                "ZONES =",
                "LOG = []\nZONES =",
                LETTER,
                f"    {RARE}:\n        LOG.append(1)\n{LETTER}",
            ),
            [],
            "play changes `LOG`",
        ),
        (
            (
                *LARGER,
                "ZONES =",
                "import random\nZONES =",
                LETTER,
                f"    {RARE}:\n        random.random()\n{LETTER}",
            ),
            [],
            "draws random numbers",
        ),
        (("deal[2:]", "()"), [], "start() loses"),
    ],
)
def test_refusals(solve, edited, edits, flags, message):
    result = solve(edited(*edits), *flags)
    assert (result.code, message in result.json["error"]) == (2, True), result.json


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("examples/hearts.py", "only for two players, and hearts has 4"),
        ("examples/goofspiel.py", "too large"),
        ("tests/search/equilibrium/games/liars_dice.py --set sides=20", "random lines of play suggest"),
    ],
)
def test_real_games_are_refused(solve, words, message):
    file, *flags = words.split()
    assert message in solve(ROOT / file, *flags).json["error"]


def test_running_out_of_time_is_unknown(solve):
    result = solve(GAMES / "leduc.py", "--timeout", "0.001")
    assert (result.code, result.json["value"]) == (4, None)


def test_the_policy_plays_the_strategy():
    entry = find_entry(str(KUHN))
    spec, rules = entry.game.spec, entry.game.rules()
    make = find_policy("Equilibrium", None).players(entry.space, rules, False)
    start = spec.start(entry.space.read_deal("Ks Qs Js", rules), rules)
    after_bet = start.after(start.moves["bet"])

    def reply(seed):
        player = make(1, seed)
        for at in start, after_bet:
            player.see(spec.view(at, 1), at.turn)
        return list(after_bet.moves)[player.choose(list(after_bet.moves), False)]

    assert list(map(reply, range(900))).count("call") == pytest.approx(300, abs=45)


def test_the_policy_in_a_study(cli):
    flags = "--policy", "equilibrium", "--deals", "300", "--seed", "1", "--jobs", "1", "--json"
    rows = cli("study", GAMES / "swap_bluff.py", "--set", "salt=1", *flags).json["rows"]
    [score] = [row["estimate"] for row in rows if row["measure"] == "score of seat 0"]
    value = cli("solve", GAMES / "swap_bluff.py", "--set", "salt=1", "--equilibrium", "--json").json["value"]
    assert score["low"] < value < score["high"]
    assert "too large" in cli("study", "teech", *flags).json["error"]
