"""The model of a Teech game against the spec, and its words against the engine's."""

from dataclasses import replace
from functools import cache
from random import Random

import pytest
import z3

from cardproof.games.teech.conversion import position_of
from cardproof_proofs.answers import ProofFault
from cardproof_proofs.logic import value
from cardproof_proofs.teech.game import Game, pass_turn, play_cards
from cardproof_proofs.teech.model import KINDS, Play, byte
from cardproof_proofs.teech.step_claims import words_of
from cardproof_proofs.teech.theorems import flow
from cardproof_spec import teech as spec
from cardproof_spec.climbing import Pass
from cardproof_spec.errors import IllegalMove
from cardproof_spec.teech import state as real
from cardproof_spec.teech.cards import DECK, LADDER
from cardproof_spec.teech.combinations import playable

SEAT = z3.Bool("seat")


@cache
def formulas(multiples):
    """One formula for all states and moves, which each test reads at its own."""
    rules = spec.Rules(multiple_sequences=multiples)
    game, play = Game.unknown("game", rules), Play("play", rules, number=byte)
    return game, play, pass_turn(game, SEAT), play_cards(game, SEAT, play), game.is_sound(), words_of(game)


def valuation(state, seat, offer):
    game, play, *_ = formulas(state.rules.multiple_sequences)
    known = [(game.target, state.rules.points_to_win), *zip(game.scores, state.scores, strict=True)]
    piles = [
        *zip(game.hands, state.hands, strict=True),
        (game.played, state.played),
        (game.aside, state.aside),
    ]
    for unknown, real_play in ((game.table, state.table), (play, offer)):
        if real_play:
            known += [(unknown.kind, KINDS.index(real_play.kind)), (unknown.rank, real_play.rank)]
            piles.append((unknown.cards, real_play.cards))
    known += [(group.counts[card.rank], pile.count(card)) for group, pile in piles for card in LADDER]
    flags = [
        (game.dealer, state.dealer),
        (game.turn, state.turn),
        (game.has_table, state.table),
        (SEAT, seat),
    ]
    model = z3.Model()
    for unknown, given in [*known, *((flag, bool(on)) for flag, on in flags)]:
        model.update_value(unknown, unknown.sort().cast(given))
    return model


def assert_same_step(state, seat, offer):
    _, _, passing, playing, is_sound, words = formulas(state.rules.multiple_sequences)
    model, (is_legal, later) = valuation(state, seat, offer), playing if offer else passing
    assert value(model, is_sound)
    assert [value(model, word) for word in words] == list(position_of(state))
    try:
        ruled = spec.apply(state, real.Play(seat, offer.cards, offer.kind) if offer else Pass(seat))
    except IllegalMove:
        ruled = None
    assert (later.read(model) if value(model, is_legal) else None) == ruled
    return ruled


@pytest.mark.parametrize(
    ("scores", "multiples"), [((0, 0), False), ((2, 0), True), ((0, 2), False), ((1, 2), True)]
)
def test_the_model_plays_a_hand_out_as_the_spec_does(scores, multiples):
    rng = Random(sum(scores))
    state = spec.start(rng.sample(DECK, len(DECK)), spec.Rules(3, multiples), scores, dealer=int(multiples))
    assert value(valuation(state, 0, None), formulas(multiples)[0].is_deal())
    while not state.hand_is_over:
        leads = [*playable(rng.choice(state.hands), None, state.rules)]
        assert_same_step(
            state, rng.choice(real.SEATS), rng.choice([None, rng.choice(leads), rng.choice(leads)])
        )
        plays = [*playable(state.hands[state.turn], state.table, state.rules)]
        state = assert_same_step(state, state.turn, rng.choice(plays or [None]))
    assert not value(valuation(state, 0, None), formulas(multiples)[0].is_deal())
    leftover = next(iter(playable(max(state.hands), None, state.rules)))
    assert [assert_same_step(state, seat, leftover) for seat in real.SEATS] == [None, None]


def test_a_pass_that_loses_the_table_breaks_the_invariant(monkeypatch):
    def losing_the_table(game, seat):
        is_legal, later = pass_turn(game, seat)
        return is_legal, replace(later, played=game.played)

    monkeypatch.setattr(flow, "pass_turn", losing_the_table)
    with pytest.raises(ProofFault, match="every legal pass"):
        flow.cards_are_conserved(spec.Rules())
