"""Each predicate means the same in the model as on the spec. `verify` checks the engine too."""

from collections import defaultdict
from random import Random

import pytest
import z3

from cardproof.core.violations import Fault
from cardproof.games.teech.checks import predicates as teech_predicates
from cardproof.games.tichu.checks import predicates as tichu_predicates
from cardproof.games.tichu.recorded_rounds import RandomPlay
from cardproof.questions import Condition
from cardproof.tools.ask.recordings import RandomRounds
from cardproof_proofs.conditions import evaluate
from cardproof_proofs.logic import UnaryCount, both, value
from cardproof_proofs.solver import example
from cardproof_proofs.teech import events as teech_events
from cardproof_proofs.teech.game import Game
from cardproof_proofs.teech.model import KINDS, LONGEST, Hand, forms
from cardproof_proofs.tichu import events as tichu_events
from cardproof_proofs.tichu.model import trick
from cardproof_proofs.tichu.model.combinations import Play
from cardproof_proofs.tichu.model.round import Round, seat_is
from cardproof_spec import teech, tichu
from cardproof_spec.cards import RANKS
from cardproof_spec.teech.cards import DECK, LADDER, pile
from cardproof_spec.teech.combinations import leads
from cardproof_spec.tichu.reading import combination_of
from cardproof_spec.tichu.state import Pass, Take


def recorded(module, spec, rules, rows):
    recording = module.ROUND_PREDICATES.recorder()(rules, 1, rows, ["calls"])
    for row in range(RandomRounds(recording).ends[-1]):
        if recording.is_move[row]:
            state, move = recording.state(row), recording.move(row)
            yield state, move, spec.apply(state, move)


def known_move(state, move):
    seat = seat_is(move.seat)
    if isinstance(move, Pass):
        return trick.Move(seat)
    if isinstance(move, Take):
        return trick.Move(seat, trick_to=seat_is(move.seat if move.give_to is None else move.give_to))
    play = Play.known(combination_of(move, state.rules, state.table))
    return trick.Move(seat, play, {rank: rank == move.wish for rank in RANKS})


def test_tichu_events():
    rng, seen, rules = Random(0), defaultdict(set), tichu.Rules()
    on_a_move = {*vars(tichu_events.MoveOnSpec), "calls"}
    for state, move, later in recorded(tichu_predicates, tichu, rules, 1200):
        in_model = tichu_events.MoveInModel(Round.known(state), known_move(state, move), rules)
        for predicate in (
            Condition("tichu", *predicate)
            for predicate in tichu_predicates.draw_predicates(rng)
            if predicate[0] in on_a_move
        ):
            truth = evaluate(predicate, tichu_events.MoveOnSpec(state, move, later))
            assert evaluate(predicate, in_model) == truth, (predicate, move, state)
            seen[predicate.name].add(truth)
    assert {predicate: truths for predicate, truths in seen.items() if len(truths) < 2} == {}


def test_teech_words():
    rng, rules = Random(0), teech.Rules(multiple_sequences=True)
    game = Game.unknown("now", rules, z3.Int)
    in_model = teech_events.MoveInModel(game, "move")
    predicates = [
        Condition("teech", *predicate)
        for _ in range(2)
        for predicate in teech_predicates.draw_predicates(rng)
    ]
    formulas = [evaluate(predicate, in_model) for predicate in predicates]

    def is_play(unknown, play):
        return both(
            unknown.cards.equals(play.cards),
            unknown.kind == KINDS.index(play.kind),
            unknown.rank == play.rank,
        )

    for state, move, later in recorded(teech_predicates, teech, rules, 100):
        played = None if isinstance(move, Pass) else teech.reading.combination_of(move, rules)
        model = example(
            *(unknown.equals(hand) for unknown, hand in zip(game.hands, state.hands, strict=True)),
            game.turn == bool(state.turn),
            both(game.has_table, is_play(game.table, state.table)) if state.table else z3.Not(game.has_table),
            both(in_model.is_play, is_play(in_model.play, played)) if played else z3.Not(in_model.is_play),
        )
        due = [evaluate(predicate, teech_events.MoveOnSpec(state, move, later)) for predicate in predicates]
        assert [value(model, formula) for formula in formulas] == due, (state, move)


@pytest.mark.parametrize("multiples", [False, True])
def test_what_a_teech_hand_can_make(multiples):
    rng, rules = Random(0), teech.Rules(multiple_sequences=multiples)
    for _ in range(60):
        cards = pile(rng.sample(DECK[-rng.randint(15, 36) :], rng.randint(1, 15)))
        hand = Hand({card.rank: UnaryCount([True] * cards.count(card), LONGEST) for card in LADDER})
        due = {(play.kind, len(play.cards), play.rank) for play in leads(cards, rules)}
        assert set(filter(hand.can_make, forms(rules))) == due, cards


@pytest.mark.parametrize(("predicates", "spec"), [(tichu_predicates, tichu), (teech_predicates, teech)])
def test_verify_draws_every_predicate(predicates, spec):
    state, move, later = next(recorded(predicates, spec, spec.Rules(), 400))
    meanings = predicates.ROUND_PREDICATES.on_spec(state, move, later)
    known = {name for name in dir(meanings) if name[0] != "_" and callable(getattr(meanings, name))}
    assert {predicate for predicate, _ in predicates.draw_predicates(Random(0))} == known


def test_verify_catches_a_word_that_the_engine_gets_wrong(monkeypatch):
    monkeypatch.setattr(RandomPlay, "takes_trick", RandomPlay.ends_round)
    with pytest.raises(Fault, match=r"takes_trick.* is wrongly False"):
        tichu_predicates.PREDICATES.run(0, Random(0))
