"""The house rules by example, on the spec and on the engine."""

import pytest

from cardproof import BadInput
from cardproof.games import GAMES
from cardproof.tichu import Board
from cardproof_spec import tichu
from cardproof_spec.cards import names
from cardproof_spec.tichu.cards import DECK
from tests.spec.test_tichu_rules import DECLINES, new_round

ONE_OUT = f"hand 0: {names(DECK[2:16])}; hand 1: Qj; hand 2: Kj"
LAST_DRAGON = "hand 0: DRG; hand 3: 2j; out: 2 1"
DOUBLE_WIN = "hand 0: 2j; hand 1: 3j; hand 3: 4j"


@pytest.mark.parametrize(("on", "grand", "call"), [(False, None, None), (True, "call.grand", "call.tichu")])
def test_one_call_a_team(side, on, grand, call):
    table = new_round(side, one_call_a_team=on)
    table.play("0 grand")
    assert [table.refusal(f"{seat} grand") for seat in (1, 2)] == [None, grand]
    table.play(*DECLINES[1:], "3 tichu")
    assert [table.refusal(f"{seat} tichu") for seat in (1, 2)] == [call, call]


def test_chaos_with_one_call_a_team_leaves_the_second_no_choice(side):
    table = new_round(side, chaos=True, one_call_a_team=True)
    table.play("0 grand", "1 decline")
    assert table.moves(2) == ["decline"]
    table.play("2 decline")
    assert table.moves(3) == ["grand"]


def test_no_call_after_first_out(side):
    rules = "rules: no_call_after_first_out"
    starts = [ONE_OUT, f"{rules}; {ONE_OUT}", f"{rules}; {ONE_OUT}; hand 3: Aj"]
    assert [side(start).refusal("0 tichu") for start in starts] == [None, "call.tichu", None]


def test_without_grand_tichu_each_round_begins_with_the_exchange(side):
    table = side(f"rules: no_grand; {DOUBLE_WIN}")
    state = table.play("2j", f"deal {names(DECK)}")
    assert (state.phase, [len(hand) for hand in state.hands]) == ("exchange", [14] * 4)
    assert [table.refusal(move) for move in ("0 grand", "0 tichu")] == ["move.wrong-phase", None]


def test_a_typed_grand_phase_has_no_grand_tichu_either(side):
    table = side("rules: no_grand\n" + tichu.write_state(tichu.start(DECK, tichu.Rules())))
    assert (table.moves(0), table.refusal("0 grand")) == (["decline"], "call.grand")


def test_dragon_to_active(side):
    rules = "rules: dragon_to_active; hand 0: DRG 4j; hand 2: 3j; hand 3: 2j"
    table = side(rules)
    table.play("DRG", "2 pass", "3 pass")
    assert (table.moves(0), table.refusal("0 give 1")) == (["give 3"], "dragon.gift")
    table = side(f"{rules}; hand 1: 5j")
    table.play("DRG", "1 pass", "2 pass", "3 pass")
    assert table.moves(0) == ["give 1", "give 3"]
    last = side("rules: dragon_to_active; hand 0: DRG; hand 1: 5j; out: 2 3")
    last.play("DRG")
    assert last.moves(0) == ["give 1"]


def test_last_dragon_kept(side):
    assert side(LAST_DRAGON).play("DRG").phase == "last-gift"
    state = side(f"rules: last_dragon_kept; {LAST_DRAGON}").play("DRG")
    assert (state.phase, state.scores) == ("scored", (25, 0))
    earlier = side("rules: last_dragon_kept; hand 0: DRG; hand 2: 3j; hand 3: 2j")
    earlier.play("DRG", "2 pass", "3 pass")
    assert earlier.moves(0) == ["give 1", "give 3"]


@pytest.mark.parametrize(
    ("rules", "points", "phase"),
    [
        ("double_win=0", 0, "scored"),
        ("double_win=100", 100, "scored"),
        ("double_win=1000", 1000, "over"),
        ("target=200", 200, "over"),
        ("target=201", 200, "scored"),
        ("target=100000 double_win=1000", 1000, "scored"),
    ],
)
def test_the_double_win_and_the_target(side, rules, points, phase):
    state = side(f"rules: {rules}; {DOUBLE_WIN}").play("2j")
    assert (state.scores, state.phase) == ((points, 0), phase)
    assert tichu.read_state(tichu.write_state(state)) == state


@pytest.mark.parametrize(
    ("settings", "complaint"),
    [
        ("chaos no_grand", "no_grand cannot go with chaos"),
        ("double_win=1001", "from 0 to 1,?000"),
        ("target=0", "from 1 to 100,?000"),
        ("target", "from 1 to 100,?000"),
    ],
)
def test_bad_settings(settings, complaint):
    with pytest.raises(BadInput, match=complaint):
        GAMES["tichu"].rules(None, settings.split())


def test_a_board_takes_them_as_keywords():
    assert "rules: no_grand=on target=500" in Board(seed=1, no_grand=True, target=500).position()
