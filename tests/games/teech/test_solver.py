"""The solver against plain search of the spec, and against another solver's verdicts on full deals."""

from collections import Counter
from dataclasses import replace
from functools import cache
from random import Random

import numpy as np
import pytest

from cardproof.games.teech import solver
from cardproof.games.teech.conversion import word_of
from cardproof.games.teech.generators import position
from cardproof_engine.teech.solver import Solver, duel, layout, table
from cardproof_engine.teech.solver.shortcuts import WILD_PRUNING
from cardproof_spec import teech as spec
from cardproof_spec.teech.cards import DECK
from cardproof_spec.teech.notation import read_cards
from tests.tables import ROOT


def plainly_winning(state):
    after = {move: spec.apply(state, move) for move in spec.legal_moves(state, state.turn)}
    return {move for move, then in after.items() if then.hand_is_over or not wins(replace(then, played=()))}


@cache
def wins(state):
    after = (spec.apply(state, move) for move in spec.legal_moves(state, state.turn))
    return any(then.hand_is_over or not wins(replace(then, played=())) for then in after)


def small_positions():
    """Short hands of any sort, then long ones against short, which fill many words or many rows."""
    rng = Random(1)
    yield from (position(rng, most_cards=5) for _ in range(100))
    for seat in (0, 1) * 2:
        cards = rng.sample(DECK[9:], 13)
        hands = tuple(sorted(cards[:11])), tuple(sorted(cards[11:]))
        yield replace(position(rng), hands=hands, table=None, turn=seat, aside=())


def disagreements():
    for state in small_positions():
        expected = plainly_winning(state)
        if set(solver.winning_moves(state)) != expected:
            yield state
        both = tuple(wins(replace(state, table=None, turn=seat)) for seat in (0, 1))
        if (
            solver.solver().leaders_win(*map(word_of, state.hands), (state.rules.multiple_sequences,) * 2)
            != both
        ):
            yield state


FEW_PARTS = (2, 3, 5, 8, 13, 40)  # so that small hands too are tried with some parts left out


@pytest.mark.parametrize("tries", [(), FEW_PARTS])
@pytest.mark.parametrize("off", [0, WILD_PRUNING])
def test_every_winning_move_is_that_of_plain_search(monkeypatch, off, tries):
    monkeypatch.setattr(solver, "solver", cache(lambda: Solver(off, tries)))
    assert list(disagreements()) == []
    assert {bool(plainly_winning(state)) for state in small_positions()} == {False, True}


def test_a_pruning_rule_that_went_too_far_would_be_caught(monkeypatch):
    monkeypatch.setattr(
        layout, "mark_pruned", lambda lessers, *_: lessers.fill(word_of(read_cards("56789TJQKA")))
    )
    assert next(disagreements(), None)


def test_trusting_a_loss_with_parts_left_out_would_be_caught(monkeypatch):
    def decide_with_few(rows, columns, workspace, chosen):
        return table.decide(rows, columns, workspace, np.arange(len(rows.parts) // 2))

    monkeypatch.setattr(duel, "decide", decide_with_few)
    assert next(disagreements(), None)


def test_a_try_that_refuted_too_much_would_be_caught(monkeypatch):
    refutes = table.Verdicts.refutes
    monkeypatch.setattr(table.Verdicts, "refutes", lambda verdicts: np.roll(refutes(verdicts), 1))
    assert next(disagreements(), None)


def test_a_win_with_any_parts_left_out_is_a_win():
    rng, seen = Random(2), Counter()
    for state in small_positions():
        leads = [layout.Leads(word_of(hand), state.rules.multiple_sequences) for hand in state.hands]
        rows, columns = layout.Rows(leads[0]), layout.Columns(leads[1])
        truth = wins(replace(state, table=None, turn=0)), not wins(replace(state, table=None, turn=1))
        for share in (0.2, 0.5, 0.8):
            chosen = np.array(
                rng.sample(range(len(rows.parts)), int(share * len(rows.parts))), dtype=np.int64
            )
            *plays_win, passing_wins = table.decide(rows, columns, table.Workspace(), chosen).wins().tolist()
            seen.update(zip((any(plays_win), passing_wins), truth, strict=True))
    assert set(seen) == {(False, False), (False, True), (True, True)}


@pytest.mark.parametrize(
    "hands", [("K A 2 X 5 5", "6 6 Q"), ("7 7 8 9 2 5", "6 6 T"), ("5 5 K A 2 X", "9 9 9 Q")]
)
def test_pruning_spares_a_card_that_a_run_needs(hands):
    state = spec.read_state("hand 0: {}; hand 1: {}".format(*hands))
    for at in (state, replace(state, turn=1)):
        assert set(solver.winning_moves(at)) == plainly_winning(at)


def test_full_deals_have_the_winners_that_another_solver_found():
    lines = (ROOT / "tests/data/teech-solved.txt").read_text().splitlines()[1:]
    winners, *hands = zip(*map(str.split, lines), strict=True)
    deals = [[word_of(read_cards(hand)) for hand in deal] for deal in zip(*hands, strict=True)]
    leads = [winner == "leader" for winner in winners]
    assert [solver.solver().leader_wins(*deal) for deal in deals] == leads
    assert [solver.solver().leaders_win(*deal[::-1])[1] for deal in deals[:5]] == leads[:5]


def test_no_play_stays_within_a_vector_unless_within_a_word():
    columns = layout.Columns(layout.Leads(word_of(read_cards("556789TJQKAA22X")), multiples=True))
    assert np.all((columns.offsets == 0) | (columns.offsets >= layout.LANES))


@pytest.mark.parametrize(
    "arguments", [(0, 1), (3, 1), (-1, 1), (1 << 50, 1), (1, 16, 5), (1, 16, 7 << 58 | 256)]
)
def test_bad_words_never_reach_a_kernel(arguments):
    with pytest.raises(ValueError, match="must"):
        Solver().winning_moves(*arguments)
