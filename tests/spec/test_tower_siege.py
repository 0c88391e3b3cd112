import pytest

from cardproof import BadInput
from cardproof_spec import tower_siege
from cardproof_spec.cards import names
from cardproof_spec.tower_siege.rules import DECK


@pytest.fixture
def siege(side):
    return lambda position: side(position, "tower-siege")


def shown(state):
    return tower_siege.write_state(state).splitlines()


def test_the_deal_is_hands_then_lines_then_the_pile():
    state = tower_siege.start(DECK, tower_siege.Rules(players=3))
    assert names(sorted(state.hands[2])) == "4h 4s 5c 5d 5h"
    assert [names(line) for line in state.lines] == ["5s 6c 6d", "6h 6s 7c", "7d 7h 7s", "8c 8d 8h"]
    assert (state.pile[0].name, len(state.pile), state.turn) == ("8s", 25, 0)


def test_a_bad_deal_names_the_cards():
    with pytest.raises(BadInput, match="more than one 2c and lacks As"):
        tower_siege.start([*DECK[:-1], DECK[0]], tower_siege.Rules())


def test_pairing_uncovers_the_next_head(siege):
    table = siege("rules: lines=1; hand 0: 5c 9c; line 0: 9d 5d; pile: 2c")
    assert table.moves() == ["attack 0 5c", "end"]
    refused = [table.refusal(move) for move in ("attack 0 9c", "attack 0 5h", "1 end", "assault 0")]
    assert refused == ["attack.pair", "play.not-held", "move.wrong-phase", "assault.open"]
    table.play("attack 0 5c", "attack 0 9c")
    assert table.moves() == ["assault 0", "end"]


def test_an_assault_wins_with_the_guards_rank(siege):
    state = siege("rules: lines=1; hand 0: 5c; pile: 5d").play("assault 0")
    assert tower_siege.outcome(state).winners == (0,)


def test_a_failed_assault_refills_the_line_and_the_turn_goes_on(siege):
    state = siege("rules: lines=1; hand 0: 5c; pile: 6d 2c 3c 4c 7c").play("assault 0")
    assert shown(state)[2:] == ["line 0: 2c 3c 4c", "pile: 7c", "guard: 6d", "turn: 0"]


def test_a_failed_assault_with_no_card_to_lay_ends_the_turn(siege):
    assert siege("rules: lines=1; hand 0: 5c; pile: 6d").play("assault 0").turn == 1


def test_no_assault_without_a_card_for_the_guard(siege):
    assert siege("rules: lines=2; hand 0: 5c; line 1: 5d").refusal("assault 0") == "assault.guard"


def test_a_round_ends_with_strengthening_then_the_guard_then_a_refill(siege):
    table = siege("rules: lines=2 hand_size=1; hand 1: 9c; line 1: 8c; pile: 2c 3c; guard: Kc; turn: 1")
    assert shown(table.play("end"))[2:] == [
        "line 0: 2c",
        "line 1: 8c 3c",
        "discards: Kc",
        "turn: 0",
        "chores: refill",
    ]
    assert (table.refusal("end"), table.refusal("reshuffle 9c")) == ("move.wrong-phase", "reshuffle")
    assert names(table.play("reshuffle Kc").hands[0]) == "Kc"


def test_the_game_stalls_when_no_card_can_move(siege):
    assert tower_siege.outcome(siege("rules: lines=1; hand 1: 5c; line 0: 5d 6d").state).winners == ()
    assert tower_siege.outcome(siege("rules: lines=1; hand 1: 5c; line 0: 6d 5d").state) is None


def test_a_seat_sees_neither_the_pile_nor_other_hands():
    places = tower_siege.view(tower_siege.start(DECK, tower_siege.Rules()), 1).places
    hidden = {place: glimpse.hidden for place, glimpse in places.items() if glimpse.hidden}
    assert hidden == {"hand 0": 5, "pile": 30}
