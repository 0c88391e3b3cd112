"""`solve tichu`, on cases that a player knows. The checks of `verify` compare it with plain search."""

import re
import signal
import subprocess
import sys
from functools import partial
from random import Random

import pytest

from cardproof.games.tichu import advice
from cardproof.games.tichu.checks.solver import SpecSearch
from cardproof.games.tichu.conversion import position_of
from cardproof.games.tichu.solver import solve as solve_state
from cardproof_engine.tichu.position import pack
from cardproof_engine.tichu.solver import Limits, Solver, keys
from cardproof_spec import tichu as spec
from cardproof_spec.tichu.position import read_sketch
from cardproof_spec.tichu.state import State
from cardproof_spec.tichu.wish import can_grant

FOUR_EACH = (
    "hand 0: MAH 5j 9s Ks; hand 1: 8s 8p Tp DRG; hand 2: 3j Qs PHX 4t; hand 3: 6t Jj Aj 5s; call 2: tichu"
)
FULL_HANDS = spec.write_state(
    State(
        spec.Rules(), tuple(frozenset(Random(1).sample(spec.deck(spec.Rules()), 56)[n::4]) for n in range(4))
    )
)


@pytest.fixture
def solve(solve_position):
    return partial(solve_position, "tichu")


def texts(moves):
    return [move["text"] for move in moves]


BOMBERS = "hand 0: 2j; hand 1: 3j 3s 3p 3t; hand 2: 9j 9s 9p 9t; hand 3: 4j 6s; table: 7j"
CASES = {
    "the Dog gives a caller the lead": (
        "hand 0: DOG 2j; hand 1: Aj; hand 2: 3j; hand 3: 4j 6j; call 2: tichu",
        (100, ["0 dog: DOG"]),
    ),
    "the Dragon's trick goes to the opponent who will be last": (
        "hand 1: 9j; hand 2: 8j; hand 3: 2j; table: DRG; played by: 0; turn: 0",
        (25, ["0 give 3"]),
    ),
    "the last gift goes to the last player, if a partner was first": (
        "phase: last-gift; hand 3: 2j; out: 0 1 2; table: DRG; played by: 2; turn: 2",
        (25, ["2 give 3"]),
    ),
    "a bomb comes before the turn": (
        "hand 0: Aj; hand 1: 3j 3s 3p 3t; hand 3: 2j; table: 7j",
        (0, ["1 four-bomb: 3j 3s 3p 3t"]),
    ),
    "a wish binds": (
        "hand 0: 2j Aj; hand 1: 3j; hand 3: 4j; wish: 2",
        (0, ["0 single: 2j"]),
    ),
    "only a switch lets a bomb steal the lead": (
        "rules: bomb_on_empty_table=on; hand 0: 2j; hand 1: 3j 3s 3p 3t; hand 3: 4j",
        (0, ["1 four-bomb: 3j 3s 3p 3t"]),
    ),
}


@pytest.mark.parametrize(("position", "due"), CASES.values(), ids=CASES)
def test_known_endgames(solve, position, due):
    found, search, state = solve(position, "--json").json, SpecSearch(10**4), spec.read_state(position)
    assert (found["lead"], texts(found["best_moves"])) == due
    assert (search.lead(state), sorted(map(spec.write_move, search.best_moves(state)))) == due


def test_the_line_ends_with_the_lead_whatever_the_scores(solve):
    position = FOUR_EACH + "; scores: 995 -40"
    found, state = solve(position, "--json").json, spec.read_state(position)
    for text in found["line"]:
        state = spec.apply(state, spec.read_move(text, state))
    assert (
        state.scores[0] - state.scores[1] - 1035 == found["lead"] == solve(FOUR_EACH, "--json").json["lead"]
    )


def test_wishes_are_listed_each_and_shown_together(solve):
    position = "hand 0: MAH; hand 1: 3j; hand 3: 4j"
    assert [move["wish"] for move in solve(position, "--json").json["best_moves"]] == [None, *range(2, 15)]
    assert "0 single: MAH, with any wish or none\n" in solve(position).out


def test_no_size_of_table_changes_an_answer():
    state = spec.read_state(FOUR_EACH)
    small, large = (solve_state(state, Limits(memory=memory)) for memory in (20_000, 10**8))
    assert (small.lead, small.best) == (large.lead, large.best)
    assert small.nodes > large.nodes


@pytest.mark.parametrize(
    "twins",
    [
        ("out: 0 1", "out: 1 0"),
        ("out: 0 1; table: DRG; played by: 0", "out: 0 1; table: Aj; played by: 0"),
        ("out: 0 1; wish: 4", "out: 0 1"),
    ],
)
def test_positions_that_play_tells_apart_have_different_keys(twins):
    """Two such meet in one search too seldom for a comparison of answers to show it."""

    def key(text):
        state = pack(position_of(spec.read_state(f"hand 2: 4j PHX; hand 3: 5j 9j; turn: 2; {text}")))
        *cards, wish = keys.cards_key(state, True, False, 0)
        return cards, keys.seats_key(state, 3, wish)

    assert key(twins[0]) != key(twins[1])


def test_bounds_close_in_as_the_limit_rises():
    state = spec.read_state(FOUR_EACH)
    whole = solve_state(state, Limits())
    cut = [solve_state(state, Limits(nodes=whole.nodes * tenths // 10)) for tenths in range(10)]
    assert all(each.low <= whole.lead <= each.high for each in cut)
    assert all({*each.best} <= {*whole.best} <= {*each.best, *each.undecided} for each in cut)
    assert len({each.high - each.low for each in cut}) > 2


@pytest.mark.parametrize(("flag", "value"), [("--nodes", 1000), ("--time", 0.01)])
def test_past_a_limit_it_is_unknown(solve, flag, value):
    ran = solve(FULL_HANDS, flag, value, "--json")
    found = ran.json
    assert (ran.code, found["lead"], found["bounds"], found["best_moves"]) == (4, None, [-200, 200], [])
    assert flag in found["reason"]
    assert any("no more calls" in assumption for assumption in found["assumes"])


def test_it_loads_only_when_used_and_hears_ctrl_c(tmp_path):
    (tmp_path / "full.txt").write_text(FULL_HANDS)
    script = (
        "import signal, sys; from cardproof.__main__ import main\n"
        "import cardproof.cli, cardproof.tichu; assert 'cardproof_engine.tichu.solver' not in sys.modules\n"
        "from cardproof_engine.tichu.solver import search\n"
        "signal.signal(signal.SIGINT, signal.default_int_handler)\n"
        "kernel = search.search\n"
        "search.search = lambda *given: print(flush=True) or kernel(*given)\n"
        "main()"
    )
    words = ["solve", "tichu", "--position", tmp_path / "full.txt", "--time", "100"]
    with subprocess.Popen([sys.executable, "-c", script, *words], stdout=-1, stderr=-1) as command:
        command.stdout.readline()
        command.send_signal(signal.SIGINT)
        assert command.communicate()[1] == b""
    assert command.returncode in (130, -signal.SIGINT)


def test_the_solver_checks_its_arguments():
    state = spec.read_state(FOUR_EACH)
    with pytest.raises(ValueError, match="in play"):
        Solver(position_of(spec.start(spec.deck(state.rules), state.rules)), Limits())
    solver = Solver(position_of(state), Limits())
    with pytest.raises(ValueError, match="three seats"):
        solver.waiting(solver.at_start(), 4)


def test_a_line_that_the_spec_scores_otherwise_is_a_fault(solve, monkeypatch):
    monkeypatch.setitem(spec.scoring.STAKES, spec.state.Call.TICHU, 50)
    ran = solve(FOUR_EACH)
    assert (ran.code, ran.out, "on the spec" in ran.err) == (3, "", True)


@pytest.mark.parametrize(("turn", "lead", "bomber"), [(0, -200, 1), (1, 200, 2), (2, -200, 1), (3, -200, 1)])
def test_of_two_bombers_the_one_after_the_turn_decides_first(solve, turn, lead, bomber):
    found = solve(f"{BOMBERS}; turn: {turn}; call 1: tichu; call 2: tichu", "--json").json
    assert (found["lead"], found["best_moves"][0]["seat"]) == (lead, bomber)


@pytest.mark.parametrize(
    ("position", "flags", "complaint"),
    [
        ("hand 0: 2j; hand 1: ?; hand 2: 3j", [], "line 1: hand 1 has a ?.*--seen-by"),
        ("hand 0: 2j; hand 1: ?; hand 2: 3j", ["--seen-by", 1], "seat 1 sees its own hand"),
        ("hand 0: 2j; hand 1: ?; hand 2: 3j; tricks 0: ?", ["--seen-by", 0], "only cards in a hand"),
        ("hand 0: 2j; hand 1: " + "?" * 15 + "; hand 2: 3j", ["--seen-by", 0], "at most 14"),
        ("hand 0: 2j; hand 1: " + "?" * 60, ["--seen-by", 0], "60 of the cards.*except 55"),
        (FOUR_EACH, ["--seen-by", 1], "seat 1 has no move here"),
        (FOUR_EACH, ["--seen-by", 4], "from 0 to 3"),
        (FOUR_EACH, ["--seed", 1], "leave out --seed"),
        (FOUR_EACH, ["--time", "nan"], "--time is above 0"),
        ("phase: scored; hand 0: 2j; hand 2: 3j; out: 1 3", [], "the scored phase"),
        (
            "hand 0: 2j; hand 1: ?; hand 2: ?; hand 3: ?; table: 3j; played by: 1; wish: 4; tricks 0: "
            + " ".join(
                card.name
                for card in spec.deck(spec.Rules())
                if card.name[0] != "4" and card.name not in ("2j", "3j")
            ),
            ["--seen-by", 0],
            "fits the play so far",
        ),
    ],
)
def test_bad_input(solve, position, flags, complaint):
    ran = solve(position, *flags)
    assert (ran.code, bool(re.search(complaint.replace("?", r"\?"), ran.err))) == (2, True), ran.err


TRICKS = "tricks 0: " + " ".join(
    card.name for card in spec.deck(spec.Rules()) if card.name not in ["5j", "Aj", "9s", "Kp", "3j", "DRG"]
)
SEEN = f"hand 0: 5j Aj; hand 1: 9s Kp; hand 2: 3j; hand 3: DRG; {TRICKS}"


def test_a_ranking_over_every_redeal_is_the_mean_of_the_specs_leads(solve):
    found, search = solve(SEEN, "--seen-by", 0, "--json").json, SpecSearch(10**5)
    redeals = advice.redeals_of(read_sketch(SEEN), 0).each()
    means = {
        spec.write_move(move): sum(search.lead(spec.apply(state, move)) for state in redeals) / 12
        for move in spec.legal_moves(redeals[0], 0)
    }
    assert (len(set(redeals)), found["every_redeal"], len(set(means.values()))) == (12, True, 2)
    assert {move["text"]: move["mean"] for move in found["moves"]} == pytest.approx(means)
    assert (texts(found["best_moves"]), found["lead"]) == ([max(means, key=means.get)], max(means.values()))
    assert "open cards" in found["assumes"][0]


@pytest.mark.parametrize("redeals", [5, 500])
def test_a_ranking_does_not_peek(solve, redeals):
    others = ["hand 1: 9s Kp; hand 2: 3j; hand 3: DRG", "hand 1: DRG 3j; hand 2: Kp; hand 3: 9s"]
    others.append("hand 1: ??; hand 2: ?; hand 3: ?")
    found = [
        solve(f"hand 0: 5j Aj; {each}; {TRICKS}", "--seen-by", 0, "--redeals", redeals).out for each in others
    ]
    assert found[0] == found[1] == found[2] != ""


def test_an_odd_seat_is_ranked_by_its_own_lead_and_may_wait(solve):
    found = solve(BOMBERS + "; call 1: grand", "--seen-by", 1, "--json").json
    assert texts(found["moves"]) == ["1 four-bomb: 3j 3s 3p 3t", "1 wait"]
    assert found["lead"] == -found["moves"][0]["mean"] < -100


def test_redeals_keep_a_seats_gifts_and_the_passes_under_a_wish():
    gifts = "gifts 0: Kp 2s 2p; gifts 1: 3s 3p 3t; gifts 2: 4s 4p 4t; gifts 3: 6s 6p 6t"
    position = (
        f"hand 0: 5j; hand 1: Kp 2j; hand 2: 3j; hand 3: 9s 4j; table: 7j; played by: 1; wish: 9; {gifts}"
    )
    states = advice.redeals_of(read_sketch(position), 0).each()
    assert len(states) == 3
    assert all({"Kp", "9s"} == {card.name for card in state.hands[1]} for state in states)
    assert not any(can_grant(state, seat) for state in states for seat in (2, 3))


def test_undecided_redeals_name_no_best_move(solve, tmp_path):
    ran = solve(
        FOUR_EACH, "--seen-by", 0, "--nodes", 5, "--redeals", 4, "--json", "--html", tmp_path / "page.html"
    )
    assert (ran.code, ran.json["undecided"], ran.json["best_moves"], ran.json["lead"]) == (4, 4, [], None)
    assert "Undecided" in (tmp_path / "page.html").read_text()


def test_the_page_has_the_line(solve, tmp_path):
    solve(BOMBERS, "--html", tmp_path / "page.html")
    assert "One line of best play" in (tmp_path / "page.html").read_text()
