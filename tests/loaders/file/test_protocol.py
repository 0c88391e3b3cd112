"""A game file stands behind the same interface as the built-in games."""

import pickle
from random import Random

import pytest

from cardproof import IllegalMove
from cardproof.core import laws
from cardproof.core.lockstep import Lockstep, Subject
from cardproof.core.violations import Fault
from cardproof.games import find_game
from cardproof_spec.interface import Spec
from tests.tables import ROOT

BUM = str(ROOT / "examples/bum_game.py")


def test_a_file_gives_every_member_of_the_protocol():
    spec = find_game(BUM).spec
    assert [name for name in vars(Spec) if not name.startswith("_") and not hasattr(spec, name)] == []


def test_a_whole_game_keeps_the_general_laws_and_reads_back():
    game, rng = find_game(BUM), Random(1)
    spec, rules = game.spec, game.rules("three", ["tribute=2"])
    state = spec.start(game.deal(rules, 1), rules)
    while not spec.outcome(state):
        if cards := spec.to_shuffle(state):
            move = spec.shuffled(rng.sample(cards, len(cards)))
        else:
            move = rng.choice(spec.legal_moves(state, spec.to_act(state)))
        assert spec.read_move(spec.write_move(move), state) == move
        before, state = state, spec.apply(state, move)
        laws.cards_are_conserved(spec, before, state)
    assert spec.read_state(spec.write_state(state)) == state
    assert spec.view(state, 0).facts["hands_done"] == 2
    with pytest.raises(IllegalMove, match=r"turn\.order"):
        spec.apply(state, move)


def test_another_process_can_be_sent_the_game():
    assert pickle.loads(pickle.dumps(find_game(BUM))) is find_game(BUM)


def test_a_trial_holds_a_file_to_its_laws(game):
    entry = find_game(str(game(more="def view(state, seat):\n    return state.stock")))
    start = entry.spec.start(entry.deal(entry.rules(), 1), entry.rules())
    with pytest.raises(Fault, match=r"secrecy: follow\.py, line \d+: "):
        Lockstep(Subject(entry, None), start).inspect()
