"""The model of a whole game against the spec, and its record against the engine's."""

from dataclasses import asdict, replace
from random import Random

import pytest
import z3

from cardproof.games.tichu import generators
from cardproof.games.tichu.conversion import position_of
from cardproof_engine.tichu.position import pack
from cardproof_proofs.tichu.kernel_state import fields_of
from cardproof_proofs.tichu.model import steps
from cardproof_proofs.tichu.model.cards import CardSet
from cardproof_proofs.tichu.model.game import Game, gifts_of, is_shuffle
from cardproof_proofs.tichu.model.round import seat_is
from cardproof_spec import tichu as spec
from cardproof_spec.tichu import state as real
from cardproof_spec.tichu.cards import DECK
from cardproof_spec.tichu.game import is_legal
from cardproof_spec.tichu.state import SEATS, Phase
from tests.proofs.test_tichu_model import in_model


def step_in_model(state, game, move):
    seat = seat_is(move.seat)
    match move:
        case real.Grand():
            return steps.decide_grand(game, seat, move.called)
        case real.Tichu():
            return steps.call_tichu(game, seat)
        case real.Exchange():
            return steps.exchange(game, seat, gifts_of(move.cards))
    return steps.play_on(game, in_model(state, move))


def candidates(state, rng):
    """Moves of every phase, of which few are legal. An exchange may name a card twice, or another's."""
    moves = [real.Grand(seat, called) for seat in SEATS for called in (False, True)]
    moves += [real.Tichu(seat) for seat in SEATS]
    for seat in SEATS:
        cards = sorted(state.hands[seat])
        moves.append(real.Exchange(seat, tuple(rng.sample(cards if cards[2:] else DECK, 3))))
    seat = rng.choice(SEATS)
    odd = [*sorted(state.hands[seat])[:3], rng.choice(DECK)]
    return [*moves, real.Exchange(seat, tuple(rng.choices(odd, k=3))), real.Pass(state.turn)]


def assert_same_record(state):
    record, fields = pack(position_of(state)), fields_of(Game.known(state))
    for name, cells in fields.items():
        used = len(state.out) if name == "out" else len(cells)
        assert [z3.simplify(c).as_signed_long() for c in cells[:used]] == record[name].ravel().tolist()[:used]


def walk(state, rng, length):
    """Each candidate is judged and made by both. The phases that were met are returned."""
    phases = set()
    for _ in range(length):
        game, options = Game.known(state), []
        assert game.is_sound()
        assert game.read(None) == state
        if state.phase not in phases:
            phases.add(state.phase)
            assert_same_record(state)
        moves = candidates(state, rng)
        if state.phase in (Phase.PLAY, Phase.LAST_GIFT):
            moves.append(rng.choice(spec.legal_moves(state, state.turn)))
        for move in moves:
            allowed, later = step_in_model(state, game, move)
            assert allowed == is_legal(state, move), move
            if allowed:
                options.append(spec.apply(state, move))
                assert later.read(None) == options[-1], move
        if not options:
            break
        state = options[-1] if state.phase is Phase.PLAY and rng.random() < 0.8 else rng.choice(options)
    assert_same_record(state)
    return phases


@pytest.mark.parametrize("seed", range(6))
def test_the_model_deals_calls_and_exchanges_as_the_spec_does(seed):
    rng = Random(seed)
    cards, rules = (
        rng.sample(DECK, len(DECK)),
        replace(generators.any_rules(rng), chaos=bool(seed % 2), no_grand=False),
    )
    state, order = spec.start(cards, rules, (seed, -50)), [CardSet.known([card]) for card in cards]
    assert (is_shuffle(order), is_shuffle([order[1], *order[1:]])) == (True, False)
    assert steps.deal(asdict(rules), order, state.scores).read(None) == state
    assert walk(state, rng, 16) == {Phase.GRAND, Phase.EXCHANGE, Phase.PLAY}


@pytest.fixture
def whole_deck(monkeypatch):
    """The generators may leave cards out, for shrinking. The model's invariant needs them all."""
    for name in ("most_of", "usually_all"):
        monkeypatch.setattr(generators, name, lambda cards, rng: cards)


def test_the_model_keeps_the_totals_and_ends_the_game_as_the_spec_does(whole_deck):
    phases = set()
    for rng in map(Random, range(12)):
        phases |= walk(generators.last_play(rng), rng, 8)
    assert phases >= {Phase.SCORED, Phase.OVER}


def test_the_model_has_the_house_rules_of_the_spec(whole_deck):
    for rng in map(Random, range(16)):
        walk(generators.house_rule_calls(rng), rng, 1)
        walk(generators.house_rule_ending(rng), rng, 2)
    rules, order = spec.Rules(no_grand=True), [CardSet.known([card]) for card in DECK]
    assert steps.deal(asdict(rules), order, (0, 0)).read(None) == spec.start(DECK, rules)


def test_a_model_that_passes_cards_the_wrong_way_is_caught(monkeypatch):
    received = steps.received
    monkeypatch.setattr(steps, "received", lambda gifts, seat: received(gifts, (seat + 2) % 4))
    with pytest.raises(AssertionError, match="Exchange"):
        walk(spec.start(DECK, spec.Rules()), Random(0), 16)
