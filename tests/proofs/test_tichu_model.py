"""The models against the specs, in both directions. Given real cards, a model computes with no solver."""

from dataclasses import asdict, replace
from random import Random

import numpy as np
import pytest
import z3
from hypothesis import given, settings
from hypothesis import strategies as st

from cardproof.games.tichu.conversion import mask_of
from cardproof_engine.tichu import count_leads
from cardproof_engine.tichu.plays import SCRATCH
from cardproof_proofs.logic import UnaryCount, both, no, value
from cardproof_proofs.solver import example
from cardproof_proofs.tichu.model import trick
from cardproof_proofs.tichu.model.available_plays import Options, wish_for
from cardproof_proofs.tichu.model.cards import OF_RANK, CardSet
from cardproof_proofs.tichu.model.combinations import KINDS, SHAPES, Play, covers, is_play, is_read_on
from cardproof_proofs.tichu.model.round import Round, seat_is
from cardproof_proofs.tichu.theorems import most_plays
from cardproof_spec import tichu as spec
from cardproof_spec.cards import RANKS
from cardproof_spec.tichu import combinations
from cardproof_spec.tichu import state as real
from cardproof_spec.tichu.cards import MAH_JONG, PHOENIX
from cardproof_spec.tichu.game import is_legal
from cardproof_spec.tichu.notation import read_cards
from cardproof_spec.tichu.state import SEATS, Phase
from tests import drawing


@given(st.lists(st.booleans(), max_size=9), st.integers(0, 10))
def test_a_tally_counts(flags, count):
    unknown = z3.Bools([f"flag {index}" for index in range(len(flags))])
    model = example(True, *(flag == on for flag, on in zip(unknown, flags, strict=True)))
    for tally in (UnaryCount.of(flags, count + 1), UnaryCount.of(unknown, count + 1)):
        assert value(model, tally.exactly(count)) == (sum(flags) == count)


def test_the_shapes_are_the_specs_patterns():
    shapes = {(s.kind, s.rank, tuple(sorted(r for r in s.needs for _ in range(s.needs[r])))) for s in SHAPES}
    patterns = {(kind, rank, ranks) for ranks, (kind, rank) in combinations.PATTERNS.items()}
    assert {shape for shape in shapes if shape[0] not in ("dog", "single", "straight-bomb")} == patterns


@given(drawing.card_sets(), drawing.positions(most_cards=4))
def test_z3_finds_exactly_the_specs_readings(cards, state):
    table = None if state.table and PHOENIX in state.table.cards else state.table
    play, found = Play.unknown("play", CardSet.known(cards)), set()
    facts = [is_play(play, asdict(state.rules)), is_read_on(play, Play.known(table))]
    while (model := example(*facts)) is not None:
        found.add(reading := play.read(model))
        facts.append(no(play.reads_as(Play.known(reading))))
        assert not table or covers(Play.known(reading), Play.known(table)) == combinations.covers(
            reading, table, combinations.Rules()
        )
    assert found == set(combinations.readings(tuple(sorted(cards)), state.rules, table))


@given(drawing.positions(most_cards=10))
def test_a_hands_options_are_the_specs_plays(state):
    hand = state.hands[state.turn]
    options = Options(CardSet.known(hand), Play.known(state.table), asdict(state.rules))
    plays = list(combinations.playable(hand, state.table, state.rules))
    assert {kind for kind in KINDS if options.can_play([kind])} == {play.kind for play in plays}
    grantable = {rank for rank in RANKS if options.can_grant(wish_for(rank))}
    assert grantable == {card.rank for play in plays for card in play.cards} & set(RANKS)


def in_model(state, move):
    seat = seat_is(move.seat)
    if isinstance(move, real.Take):
        return trick.Move(seat, trick_to=seat_is(move.seat if move.give_to is None else move.give_to))
    if isinstance(move, real.Pass):
        return trick.Move(seat)
    readings = combinations.readings(move.cards, state.rules, state.table)
    [play] = [play for play in readings if (play.kind, play.phoenix) == (move.kind, move.phoenix)]
    return trick.Move(seat, Play.known(play), wish_for(move.wish))


def candidates(state, rng):
    """Legal moves, and plays that may break any rule but being no combination."""
    moves = [real.Pass(seat) for seat in SEATS]
    moves += [real.Take(state.turn, to) for to in (None, *SEATS) if to != state.turn]
    moves.append(real.Take(rng.choice(SEATS)))
    for seat in SEATS:
        leads = list(combinations.playable(state.hands[seat], None, state.rules))
        for lead in rng.sample(leads, min(len(leads), 2)) + combinations.bombs(state.hands[seat])[:1]:
            play = rng.choice(combinations.readings(lead.cards, state.rules, state.table))
            wish = rng.choice(RANKS) if rng.random() < (0.7 if MAH_JONG in play.cards else 0.1) else None
            player = seat if rng.random() < 0.9 else rng.choice(SEATS)
            moves.append(real.Play(player, play.cards, play.kind, play.phoenix, wish))
    return moves


def assert_same_step(state, move):
    before, later = Round.known(state), spec.apply(state, move)
    assert trick.is_legal(before, in_model(state, move))
    after = trick.after(before, in_model(state, move))
    gains = [after.score(team) if after.is_over else 0 for team in (0, 1)]
    scores = (state.scores[0] + gains[0], state.scores[1] + gains[1])
    phase = Phase.SCORED if later.phase is Phase.OVER else later.phase
    assert replace(after.read(None), scores=scores) == replace(later, phase=phase)
    return later


def walk(state, rng):
    """To the end of the round, with the model's verdict on other moves now and then."""
    while state.phase in (Phase.PLAY, Phase.LAST_GIFT):
        known = Round.known(state)
        if rng.random() < 0.15:
            assert both(known.is_sound(), known.has_no_card_twice())
            for move in candidates(state, rng):
                assert trick.is_legal(known, in_model(state, move)) == is_legal(state, move), move
        moves = [
            move for s in SEATS for move in spec.legal_moves(state, s) if not isinstance(move, real.Tichu)
        ]
        state = assert_same_step(state, rng.choice(spec.variations(state, rng.choice(moves))))


@settings(max_examples=30)
@given(drawing.positions(most_cards=5), st.integers(0, 99))
def test_the_model_plays_a_round_out_as_the_spec_does(state, seed):
    walk(state, Random(seed))


@settings(max_examples=25)
@given(drawing.positions(most_cards=7))
def test_z3_finds_no_legal_move_that_the_spec_lacks(state):
    move = trick.Move.unknown("move")
    legal = [m for seat in SEATS for m in spec.legal_moves(state, seat) if not isinstance(m, real.Tichu)]
    facts = [trick.is_legal(Round.known(state), move)]
    for known in (in_model(state, each) for each in legal):
        alike = [
            mine == theirs
            for mine, theirs in zip([*move.seat, *move.trick_to], [*known.seat, *known.trick_to], strict=True)
        ]
        facts.append(
            no(
                both(
                    *alike,
                    move.play.cards.equals(known.play.cards),
                    move.play.reads_as(known.play) if known.is_play else True,
                )
            )
        )
    assert example(*facts) is None


@pytest.mark.parametrize(
    "position",
    [
        "hand 0: DRG; hand 1: 3j 5j; out: 3 2; table: Kj; played by: 1",  # a last gift
        "hand 0: DRG; hand 1: 3j 5j; hand 3: 9j",  # a double win on the Dragon
        "hand 0: DOG 5j; hand 1: 3j; out: 3 2",  # the Dog comes back
        "hand 0: DOG; hand 1: 3j; hand 2: Kj; hand 3: 5j",
        "hand 0: 8j 8s 8p 8t; hand 1: 9j 9s 9p 9t; out: 3 2; table: DRG; played by: 1; wish: 8",
        "hand 0: MAH 2j 3j 4j 5s 9j; hand 1: 9s PHX; hand 2: 2s; hand 3: 4s; call 0: grand; call 1: tichu",
    ],
)
def test_the_model_plays_rare_endings_as_the_spec_does(position):
    for seed in range(4):
        walk(spec.read_state(position), Random(seed))


@pytest.mark.parametrize(("rules", "receivers"), [("", [1, 3]), ("rules: dragon_to_active; ", [3])])
def test_the_model_gives_the_dragons_trick_to_the_specs_receivers(rules, receivers):
    state = spec.read_state(f"{rules}hand 0: 4j; hand 2: 3j; hand 3: 2j; table: DRG; played by: 0; turn: 0")
    gifts = [real.Take(0, seat) for seat in (1, 2, 3)]
    allowed = [gift for gift in gifts if trick.is_legal(Round.known(state), in_model(state, gift))]
    assert allowed == [gift for gift in gifts if is_legal(state, gift)]
    assert [gift.give_to for gift in allowed] == receivers


def test_a_model_with_a_wrong_rule_is_caught(monkeypatch):
    state = spec.read_state("hand 0: DOG 2j; hand 1: 3j; hand 2: 4j; hand 3: 5j")
    assert_same_step(state, real.Play(0, tuple(sorted(state.hands[0]))[:1], combinations.Kind.DOG))
    monkeypatch.setattr(trick, "shifted", lambda seat, steps: seat)
    with pytest.raises(AssertionError):
        assert_same_step(state, real.Play(0, tuple(sorted(state.hands[0]))[:1], combinations.Kind.DOG))


@settings(max_examples=25)
@given(st.lists(st.integers(0, 4), min_size=5, max_size=9), st.integers(2, 6), st.booleans(), st.booleans())
def test_the_count_of_leads_is_the_specs(run, foot, mah_jong, phoenix):
    cards = [card for rank, count in enumerate(run, foot) for card in OF_RANK[rank][:count]][:12]
    copies = [sum(card.rank == rank for card in cards) for rank in RANKS]
    hand = frozenset(cards + [MAH_JONG] * mah_jong + [PHOENIX] * phoenix)
    listed = list(combinations.playable(hand, None, most_plays.MOST_GENEROUS))
    assert most_plays.count_leads(copies, int(mah_jong), int(phoenix)) == len(listed)


def test_the_engine_lists_the_most_plays_with_room_to_spare():
    hand = mask_of(read_cards("Tj Ts Jj Js Jp Jt Qj Qs Qp Qt Kj Ks Kp PHX"))
    assert count_leads(np.array([hand]), switches=255) == most_plays.MOST_PLAYS < SCRATCH // 2
