"""Each switch by example, on spec and engine."""

import pytest
from hypothesis import given, settings

from cardproof.games.tower_siege.generators import late_position
from cardproof_spec import tower_siege as spec
from cardproof_spec.cards import names
from cardproof_spec.tower_siege import game
from cardproof_spec.tower_siege.notation import read_cards
from cardproof_spec.tower_siege.rules import DECK, Duplicates
from cardproof_spec.tower_siege.state import EndTurn
from tests.drawing import drawn

PILE = "pile: 2c 3c 4c 6c 7c 8c Tc Jc Qc 2d 3d 4d"


@pytest.fixture
def siege(side):
    def table(rules, rest):
        return side(f"rules: hand_size=1 lines=2 {rules}; hand 0: 5c; hand 1: 9c; {rest}", "tower-siege")

    return table


def lines(state):
    return [names(line) for line in state.lines]


def test_assault_ends_turn(siege):
    assert [siege(rules, PILE).play("assault 0").turn for rules in ("", "assault_ends_turn")] == [0, 1]


def test_rotate_start(siege):
    table = siege("rotate_start", PILE)
    assert [table.play("end").turn for _ in range(5)] == [1, 1, 0, 0, 1]


def test_refill_at_the_end_comes_before_strengthening(siege):
    state = siege("refill=end strengthen=turn-end-shortest", f"line 0: Kd 5d; {PILE}").play(
        "attack 0 5c", "end"
    )
    assert (names(state.hands[0]), lines(state)) == ("2c", ["Kd", "3c"])


def test_strengthening_only_after_an_attack(siege):
    table = siege("strengthen=round-if-attacked", f"line 0: 9d 5d; line 1: Kd; {PILE}")
    assert lines(table.play("end", "end")) == ["9d 5d", "Kd"]
    assert lines(table.play("attack 0 5c", "end", "end")) == ["9d 2c", "Kd 3c"]
    assert not table.state.head_fell


def test_the_player_breaks_a_tie_for_shortest(siege):
    table = siege("strengthen=turn-end-shortest", f"line 0: Ad; line 1: Kd; {PILE}")
    table.play("end")
    assert (table.moves(0), table.refusal("end")) == (["strengthen 0", "strengthen 1"], "move.wrong-phase")
    assert lines(table.play("strengthen 1", "end")) == ["Ad 3c", "Kd 2c"]


def test_strengthening_at_the_start_comes_before_the_refill(side):
    state = side(f"rules: lines=1 hand_size=1 strengthen=turn-start-shortest; {PILE}", "tower-siege").play(
        "end"
    )
    assert (lines(state), names(state.hands[1])) == (["2c"], "3c")


def test_strengthening_clockwise(siege):
    assert lines(siege("strengthen=turn-end-clockwise", PILE).play("end", "end", "end")) == ["2c 4c", "3c"]


@pytest.mark.parametrize(
    ("guard", "shown"), [("round", "110"), ("fresh", "000"), ("standing", "111"), ("until-revealer", "110")]
)
def test_how_long_the_guard_stays(siege, guard, shown):
    table = siege(f"guard={guard}", PILE)
    assert "".join(str(int(bool(table.play(move).guard))) for move in ("assault 0", "end", "end")) == shown


def test_the_revealers_guard_outlasts_the_round(siege):
    table = siege("guard=until-revealer", f"turn: 1; {PILE}")
    assert [bool(table.play(move).guard) for move in ("assault 0", "end", "end")] == [True, True, False]


@pytest.mark.parametrize(
    ("kind", "head", "fits", "misses"),
    [
        ("same-suit", "Ah", "2d Kd", "2d Ks"),
        ("surround", "7h", "6d 8s", "5d 6s"),
        ("surround", "2h", "3d As", "3d Ks"),
        ("surround", "Kh", "Qd As", "Qd 2s"),
        ("surround", "Ah", "As", "2d Ks"),
        ("sum-same-suit", "Kh", "Qd Ad", "Qd As"),
        ("sum", "2h", "Ad As", "2d As"),
        ("sum", "Ah", "As", "7d 7s"),
    ],
)
def test_two_card_attacks(side, kind, head, fits, misses):
    for cards, rule in ((fits, None), (misses, "attack.two-cards")):
        table = side(
            f"rules: two_card_attack={kind}; hand 0: {cards}; line 0: {head}; pile: 4c", "tower-siege"
        )
        assert table.refusal(f"attack 0 {cards}") == rule


def test_a_suited_attack_changes_the_guard_and_a_pair_does_not(side):
    position = f"rules: two_card_attack=same-suit; hand 0: 5h 9h Kh; line 0: Ad Kd; guard: As; {PILE}"
    table = side(position, "tower-siege")
    assert [table.play(move).guard.name for move in ("attack 0 Kh", "attack 0 5h 9h")] == ["As", "2c"]


def test_discarding(side):
    def table(rule):
        return side(f"rules: discard={rule}; hand 0: 5h 9h Kh; line 0: Ad Kd; {PILE}", "tower-siege")

    assert [table(rule).refusal("discard 5h") for rule in ("none", "if-no-attack")] == ["discard"] * 2
    assert (
        table("up-to-two").refusal("discard 5h 9h Kh"),
        table("up-to-two").play("discard 5h 9h").turn,
    ) == ("discard", 1)
    after_attack = table("if-no-attack")
    after_attack.play("attack 0 Kh")
    assert after_attack.refusal("discard 5h") == "discard"
    after_attack.play("end", "end")
    assert after_attack.refusal("discard 5h") is None


@pytest.mark.parametrize(
    ("rule", "pile", "after"),
    [
        ("keep", "Kc 2c 3c", ["Kd Kc", "Ad 2c"]),
        ("redraw", "Kc 2c 3c", ["Kd 2c", "Ad 3c"]),
        ("gap", "Kc 2c 3c", ["Kd", "Ad 2c"]),
        ("redraw", "Kc Kh", ["Kd Kc", "Ad Kh"]),
    ],
)
def test_duplicates(siege, rule, pile, after):
    assert (
        lines(siege(f"duplicates={rule}", f"line 0: Kd; line 1: Ad; pile: {pile}; turn: 1").play("end"))
        == after
    )


@pytest.mark.parametrize("rule", [Duplicates.REDRAW, Duplicates.GAP])
def test_duplicates_are_drawn_again_at_set_up(rule):
    state = spec.start(DECK, spec.Rules(lines=1, duplicates=rule))
    assert (lines(state), state.discards) == (["4h 5c 6c"], frozenset(read_cards("4s 5d 5h 5s")))


def test_the_standing_guard_is_turned_up_after_the_lines():
    assert spec.start(DECK, spec.VARIANTS["two-suited"]).guard == DECK[22]


@settings(max_examples=400)
@given(drawn(late_position))
def test_a_stall_is_when_nothing_that_anyone_does_moves_a_card_or_wins(state):
    def cards(state):
        return [zone.cards for zone in spec.zones(state)], state.winner, bool(state.chores)

    stalled = game.is_stalled(state)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(game, "is_stalled", lambda state: False)
        now, moved = state, False
        for _ in range(3 * state.rules.players):
            moved = any(
                cards(spec.apply(now, move)) != cards(now) for move in spec.legal_moves(now, now.turn)
            )
            if moved:
                break
            now = spec.apply(now, EndTurn(now.turn))
    assert stalled != moved
