"""The rules and switches by example."""

import pytest

from cardproof import Ambiguous
from cardproof_spec import tichu
from cardproof_spec.cards import names
from cardproof_spec.tichu.cards import DECK

DECLINES = [f"{seat} decline" for seat in range(4)]
# In an unshuffled deck seat 0 has DOG to 4t, seat 1 5j to 8s, seat 2 8p to Jt, and seat 3 the rest.
GIFTS = ["0 exchange 2j MAH 2s", "1 exchange 5j 5s 5p", "2 exchange 9j 9s 9p", "3 exchange Qj Qs Qp"]


def new_round(side, **switches):
    return side(tichu.start(DECK, tichu.Rules(**switches)))


def test_grand_tichu_is_decided_once_on_eight_cards(side):
    table = new_round(side)
    assert names(sorted(table.play("2 grand").hands[0])) == "DOG MAH 2j 2s 2p 2t 3j 3s"
    assert [table.refusal(move) for move in ("2 decline", "0 tichu")] == ["call.grand", "move.wrong-phase"]
    state = table.play("3 decline", "0 decline", "1 decline")
    assert [len(hand) for hand in state.hands] == [14] * 4
    assert [table.refusal(move) for move in ("0 grand", "2 tichu")] == ["move.wrong-phase", "call.tichu"]


def test_chaos_forces_the_second_of_a_team(side):
    table = new_round(side, chaos=True)
    assert table.refusal("1 grand") == "call.grand"
    table.play("0 decline", "1 grand")
    assert table.moves(2) == ["grand"]
    table.play("2 grand")
    assert table.moves(3) == ["decline", "grand"]


def test_the_exchange_and_the_first_lead(side):
    table = new_round(side)
    table.play(*DECLINES)
    assert len(table.moves()) == 2184
    assert table.refusal("0 exchange 2j 2j 3j") == table.refusal("0 exchange 2j Aj 3j") == "play.not-held"
    assert table.play(*GIFTS[:3]).hands == new_round(side).play(*DECLINES).hands
    assert table.refusal("0 exchange 3j 3s 3p") == "exchange"
    state = table.play(GIFTS[3])
    assert names(sorted(state.hands[0])) == "DOG 2p 2t 3j 3s 3p 3t 4j 4s 4p 4t 5p 9s Qj"
    assert (state.turn, table.refusal("0 play 2p"), table.refusal("2 play Jj")) == (2, "lead.first", None)


def test_tichu_can_be_called_until_ones_first_play(side):
    table = new_round(side)
    table.play(*DECLINES, GIFTS[0], "0 tichu", *GIFTS[1:], "2 play Tj", "3 pass")
    assert [table.refusal(f"{seat} tichu") for seat in range(4)] == ["call.tichu", None, "call.tichu", None]


def test_a_seat_knows_its_own_cards_and_those_it_gave(side):
    def known(state, seat, place):
        glimpse = tichu.view(state, seat).places[place]
        return names(glimpse.known), glimpse.hidden

    table = new_round(side)
    assert known(table.state, 0, "undealt 0") == ("", 6)
    assert tichu.view(table.play(*DECLINES, *GIFTS[1:]), 0).facts["received"] == {}
    state = table.play(GIFTS[0])
    assert [known(state, 0, f"hand {seat}") for seat in (1, 2, 3)] == [("2j", 13), ("MAH", 13), ("2s", 13)]
    assert str(tichu.view(state, 0).facts["received"]) == "{3: Qj, 2: 9s, 1: 5p}"


@pytest.mark.parametrize(
    ("hand", "table", "play", "rule"),
    [
        ("2j 2s 2p PHX", None, "2j 2s 2p PHX", "phoenix.no-bomb"),
        ("MAH 2j 3j 4j 5j", None, "straight-bomb: MAH 2j 3j 4j 5j", "phoenix.no-bomb"),
        ("2j 3j 4j 5j PHX", "Aj", "2j 3j 4j 5j PHX", "beat.same-shape"),
        ("2j 3s 4j 5j PHX", None, "PHX=1 2j 3s 4j 5j", "phoenix.wild"),
        ("2j 3s 4j 5j Aj", None, "Aj 2j 3s 4j 5j", "play.no-combination"),
        ("2j 3j 4j 5j 6j", None, "straight: 2j 3j 4j 5j 6j", "play.no-combination"),
        ("PHX", "5j", "PHX=9.5", "phoenix.single"),
        ("PHX", "DRG", "PHX", "phoenix.single"),
        ("8j 9j", "PHX=8.5", "8j", "beat.same-shape"),
        ("8j 9j", "PHX=8.5", "9j", None),
        ("DOG", "MAH", "DOG", "dog.lead"),
        ("DRG", "2j 2s 2p 2t", "DRG", "beat.bomb"),
        ("Aj As Ap At", "2j 3j 4j 5j 6j", "Aj As Ap At", "beat.bomb"),
        ("2s 3s 4s 5s 6s 7s", "Tj Jj Qj Kj Aj", "2s 3s 4s 5s 6s 7s", None),
        ("3 4 5 6 7 8", "2 3 4 5 6", "3 4 5 6 7 8", "beat.same-shape"),
        ("3 3 3 A A", "4 4 4 2 2", "3 3 3 A A", "beat.same-shape"),
        ("2j", None, "pass", "turn.order"),
        ("2j", None, "2j wish 8", "wish.make"),
        ("MAH", None, "MAH wish 15", "wish.make"),
    ],
)
def test_rulings(side, hand, table, play, rule):
    assert side.holding(hand, table).refusal(play) == rule


def test_a_refusal_names_the_first_rule_broken(side):
    table = side("hand 0: 8j 2j; hand 1: 3j 4j; hand 2: 5j; hand 3: 6j; table: 7j; wish: 8")
    offers = ["1 exchange Aj Kj Qj", "1 play 3j Aj", "1 play 3j 4j", "1 play 3j", "2j", "pass"]
    assert [table.refusal(offer) for offer in offers] == [
        "move.wrong-phase",
        "play.not-held",
        "play.no-combination",
        "turn.order",
        "beat.same-shape",
        "wish.must-grant",
    ]


def test_two_readings_are_two_moves(side):
    with pytest.raises(Ambiguous) as raised:
        side.holding("5j 5s 9j 9s PHX").play("5 5 9 9 PHX")
    assert raised.value.readings == ("full-house: 5j 5s 9j 9s PHX=5", "full-house: 5j 5s 9j 9s PHX=9")


def test_the_wish_can_force_the_phoenix_or_a_bomb(side):
    assert side.holding("8j PHX 9j 9s", "5j 5s", "8").moves() == ["pair: 8j PHX=8"]
    assert side.holding("8j 8s 8p 8t Aj", "Kj", "8").moves() == ["four-bomb: 8j 8s 8p 8t"]


def test_the_wish_outlasts_its_own_play_the_phoenix_and_the_trick(side):
    table = side("hand 0: MAH 2j 3s 4j 5j 9j; hand 1: 2s 3j 4s 6j PHX 7j; hand 2: Kj; hand 3: Aj")
    assert table.play("MAH 2 3 4 5 wish 5", "2 3 4 PHX 6", "pass", "pass", "pass", "take").wish == 5


def test_the_winner_may_bomb_or_take_whatever_the_wish(side):
    rest = "hand 1: 3j; hand 2: 4j; hand 3: 5j; table: Kj; played by: 0; wish: 8; rules: wish_binds_bombs"
    table = side(f"hand 0: 8j 8s 8p 8t 2j 2s 2p 2t Aj; {rest}")
    assert table.moves() == ["four-bomb: 2j 2s 2p 2t", "four-bomb: 8j 8s 8p 8t", "take"]
    assert table.refusal("pass") == table.refusal("Aj") == table.refusal("1 take") == "trick.end"


def test_a_bombed_dragon_is_kept(side):
    table = side("hand 0: DRG 3j; hand 1: 2j 2s 2p 2t 6j; hand 2: 4j; hand 3: 5j")
    table.play("DRG", "pass", "pass", "pass")
    assert table.refusal("take") == table.refusal("give 2") == "dragon.gift"
    table.play("1 play 2 2 2 2", "pass", "pass", "pass")
    assert table.moves(1) == ["take"]


def test_the_dog_can_come_back(side):
    assert side("hand 0: DOG 2j; hand 1: 3j; out: 2 3").play("DOG").turn == 0


@pytest.mark.parametrize(
    ("switch", "hand", "table", "wish", "play", "off", "on"),
    [
        ("wish_binds_bombs", "2 2 2 2 8", "5j", "8", "2 2 2 2", None, "wish.must-grant"),
        ("wish_frees_bomb_lead", "2 2 2 2 8", None, "8", "2 2 2 2", "wish.must-grant", None),
        ("wish_on_single_only", "MAH 2 3 4 5", None, None, "MAH 2 3 4 5 wish 8", None, "wish.make"),
        (
            "flush_as_straight",
            "2j 3j 4j 5j 6j",
            None,
            None,
            "straight: 2 3 4 5 6",
            "play.no-combination",
            None,
        ),
        ("phoenix_as_one", "PHX 2 3 4 5", None, None, "PHX=1 2 3 4 5", "phoenix.wild", None),
        ("five_as_full_house", "PHX 2 2 2 2", None, None, "PHX 2 2 2 2", "play.no-combination", None),
    ],
)
def test_switches(side, switch, hand, table, wish, play, off, on):
    assert [side.holding(hand, table, wish, rules).refusal(play) for rules in ("", switch)] == [off, on]


def test_a_bomb_may_steal_the_lead_by_its_switch(side):
    table = side("rules: bomb_on_empty_table; hand 0: 9j; hand 1: 4j; hand 2: 3 3 3 3 5; hand 3: Kj")
    assert table.play("2 play 3 3 3 3").turn == 3


def test_the_last_players_hand_and_tricks(side):
    table = side("hand 0: 2j; hand 3: Kj PHX; tricks 3: DRG; tricks 2: 5j; tricks 1: Tj; out: 2 1")
    assert table.play("2j").scores == (25 + 5 + 10 - 25, 10)


def test_each_call_counts_on_its_own(side):
    calls = "call 0: grand; call 1: grand; call 2: tichu; call 3: tichu"
    assert side(f"hand 0: 2j; hand 3: 3j; out: 2 1; {calls}").play("2j").scores == (-100, -300)


@pytest.mark.parametrize(
    ("before", "winners"),
    [("795 0", None), ("800 0", (0, 2)), ("800 1000", None), ("800 1005", (1, 3)), ("900 1005", (0, 2))],
)
def test_the_game_ends_at_1000_unless_tied(side, before, winners):
    outcome = tichu.outcome(side(f"hand 0: 2j; hand 1: 3j; hand 3: 4j; scores: {before}").play("2j"))
    assert (outcome and outcome.winners) == winners
