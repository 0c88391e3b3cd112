from pathlib import Path
from random import Random

import pytest

from cardproof.core.seating import Seating
from cardproof.core.violations import Fault
from cardproof.games import find_entry
from cardproof.games.tichu import tracker
from cardproof.games.tichu.checks.search_player import SEARCH_PLAYER
from cardproof.games.tichu.player import SearchPlayers
from cardproof.loaders.builtin.space import SpecSpace
from cardproof.loaders.house.space import HouseSpace
from cardproof.tichu import Tracker, card_names
from cardproof_spec import tichu as spec
from cardproof_spec.tichu.notation import read_cards
from tests.tables import ROOT

HANDS = [
    "2j 3j 4j 5s 6s 7p 8p 9j 9s Tj Js Kj Aj DOG",
    "MAH 2s 3s 4s 5j 6j 7j 8j Ts Jj Qj Qs {} {}",
    "2p 3p 4p 5p 6t 7t 8t Tp Jp Qp Kp Kt 9p 9t",
    "2t 3t 4t 5t 6p 7s 8s Tt Jt Qt Ap At {} {}",
]
GRANDS = [f"{seat} decline" for seat in range(4)]
EXCHANGES = ["0 exchange 2j 3j 4j", "1 exchange 2s 3s 4s", "2 exchange 2p 3p 4p", "3 exchange 2t 3t 4t"]


def states(moves, hidden="Ks As PHX DRG", hands=HANDS):
    state = spec.start(read_cards(" ".join(hands).format(*hidden.split())), spec.Rules())
    yield state
    for text in moves:
        yield (state := spec.apply(state, spec.read_move(text, state)))


def choice(moves, seed=0, playouts=30, seat=0, **deal):
    seating = Seating(spec, {seat: SearchPlayers(playouts)}, seed)
    for state in states(moves, **deal):
        seating.show(state)
    move = seating.ask(state, seat)
    return move and spec.write_move(move)


@pytest.mark.parametrize("moves", [GRANDS, [*GRANDS, *EXCHANGES, "1 play MAH", "2 pass", "3 pass"]])
def test_two_games_that_a_seat_cannot_tell_apart_get_the_same_move(moves):
    twin = [text.replace("1 exchange 2s 3s", "1 exchange 3s 2s") for text in moves]
    chosen = [choice(moves, seed) for seed in range(12)]
    assert chosen == [choice(twin, seed, hidden="PHX DRG Ks As") for seed in range(12)]
    assert len(set(chosen)) > 1  # so the redeals matter


def test_worlds_keep_the_gifts_and_what_the_wish_shows():
    watcher = Tracker(0)
    for state in states([*GRANDS, *EXCHANGES, "1 play MAH wish A", "2 pass"]):
        watcher.see(spec.view(state, 0))
    worlds = [watcher.round(seed) for seed in range(40)]
    partners = [set(card_names(world.hand(2))) for world in worlds]
    assert all("3j" in hand and hand.isdisjoint({"As", "Ap", "At"}) for hand in partners)
    assert any("DRG" in hand for hand in partners)


def test_it_calls_with_a_strong_hand_only():
    strong = "DRG PHX Aj As Ap At Kj Ks Kp Kt Qj Qs Qp MAH"
    rest = " ".join(card.name for card in spec.deck(spec.Rules()) if card.name not in strong.split()).split()
    hands = [strong, *(" ".join(rest[seat::3]) for seat in range(3))]
    assert (choice([], playouts=200, hands=hands), choice([], playouts=200)) == ("0 grand", "0 decline")
    gifts = [f"{seat} exchange {' '.join(hand.split()[-4:-1])}" for seat, hand in enumerate(hands)]
    assert choice([*GRANDS, *gifts], playouts=200, hands=hands) == "0 tichu"


def test_verify_notices_a_tracker_that_forgets(monkeypatch):
    assert SEARCH_PLAYER.run(0, Random(1)) > 100
    monkeypatch.setattr(tracker, "PASS", 0x7 << 56)  # no move at all
    with pytest.raises(Fault, match="remembers"):
        [SEARCH_PLAYER.run(0, Random(seed)) for seed in range(5)]


def test_a_house_rule_is_compared_with_the_general_player_on_both_sides(cli, monkeypatch, tmp_path):
    asked = []

    def general(space, rules, playouts, compiles):
        asked.append(space.game.name)
        return find_entry("tichu").space.search_players(spec.Rules(), 2, False)

    for kind in SpecSpace, HouseSpace:
        monkeypatch.setattr(kind, "search_players", general, raising=False)
    house = Path(tmp_path, "same.py")
    house.write_text("BASED_ON = 'tichu'\nphoenix_may_join = lambda play, usual: usual(play)")
    ran = cli("study", house, "--policy", "0=search:3", "--deals", 1, "--jobs", 1)
    assert (ran.code, sorted(asked)) == (0, ["tichu", "tichu+same"])


@pytest.mark.slow
def test_it_beats_the_monte_carlo_example(cli):
    example = ROOT / "examples/monte_carlo.py"
    found = cli("match", "tichu", "search:200", example, "--deals", 25, "--jobs", 1, "--json").json
    assert (found["a"], found["rows"][1]["lead"]["low"] > 0) == ("search:200", True)
