"""`verify` finds faults planted in Teech, whose equal cards need their own handling."""

from dataclasses import replace

import pytest

from cardproof.games import GAMES
from cardproof.tools.verify.jobs import run_property
from cardproof.tools.verify.properties import properties_of
from cardproof_spec import teech as spec
from cardproof_spec.teech import combinations, game
from cardproof_spec.zones import View

TEECH = GAMES["teech"]
SPEC_ALONE = replace(TEECH, engine=None)


def first_failure(checked):
    return next(filter(None, (run_property(prop, 100, seed=1).record for prop in properties_of(checked))))


@pytest.fixture
def plant(monkeypatch):
    def forget():
        combinations.readings.cache_clear()
        combinations.leads.cache_clear()

    forget()
    yield monkeypatch.setattr
    forget()


@pytest.mark.parametrize(
    ("module", "name", "fault", "rule", "most_cards"),
    [
        (combinations, "LARGEST_SET", 5, "play.no-combination", 7),
        (combinations, "SHORTEST_RUN", 4, "play.no-combination", 5),
        (game, "covers", lambda play, table, rules: play.rank > table.rank, "beat.same-shape", 5),
        (game, "next_dealer", lambda scores, winner, rules: winner, "next-dealer", 3),
    ],
)
def test_a_planted_fault_is_found_and_shrunk(plant, module, name, fault, rule, most_cards):
    plant(module, name, fault)
    plant("cardproof.tools.verify.trial.SHRINKING_SECONDS", 300 * (module is combinations))
    found = first_failure(TEECH)
    assert found.failure.rule == rule
    assert (
        sum(len(zone.cards) for zone in spec.zones(spec.read_state("\n".join(found.position)))) <= most_cards
    )


@pytest.mark.parametrize(
    "secret", [lambda state, seat: state.hands[1 - seat], lambda state, seat: state.aside]
)
def test_a_leak_is_found(plant, secret):
    sound = spec.view
    plant(spec, "view", lambda state, seat: View(sound(state, seat).places, {"leak": secret(state, seat)}))
    assert first_failure(SPEC_ALONE).failure.check == "secrecy"


def test_losing_one_of_several_equal_cards_is_found(plant):
    sound = game.clear_table
    plant(
        game,
        "clear_table",
        lambda state: replace(sound(state), played=tuple(sorted(set(sound(state).played)))),
    )
    assert first_failure(SPEC_ALONE).failure.check in ("conservation", "notation")
