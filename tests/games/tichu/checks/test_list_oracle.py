"""The list oracle passes the engine, agrees with the spec, and catches doctored lists."""

from itertools import product
from random import Random

import numpy as np
import pytest

from cardproof.core.lockstep import Lockstep, Subject
from cardproof.core.violations import Violation
from cardproof.games.tichu.adapter import Adapter
from cardproof.games.tichu.checks import endings, lists
from cardproof.games.tichu.checks.hands import some_hand
from cardproof.games.tichu.conversion import state_of
from cardproof.games.tichu.game import GAME
from cardproof_engine.oracle.list_comparison import is_same, new_slots
from cardproof_engine.oracle.patterns import list_patterns
from cardproof_engine.tichu import Match
from cardproof_engine.tichu.bots import batches
from cardproof_engine.tichu.cards import DECK, PHOENIX
from cardproof_engine.tichu.moves import BOMB, KIND_BITS, STAIRS
from cardproof_engine.tichu.oracle import all_hands, subsets
from cardproof_engine.tichu.oracle.formula import flushes
from cardproof_engine.tichu.plays import BUFFER_SIZE
from cardproof_spec.tichu.consistency import check_state


def words(count=BUFFER_SIZE):
    return np.zeros(count, dtype=np.int64)


def patterns(most, limit, first=0, step=1):
    out = words(list_patterns(most, limit, first, step, words(0)))
    list_patterns(most, limit, first, step, out)
    return out


@pytest.mark.parametrize("check", [lists.LISTS, endings.SCORING], ids=lambda check: check.name)
def test_the_engine_passes(check):
    assert check.run(0, Random(0)) > 1000


def test_a_default_run_has_a_million_lists():
    assert lists.LISTS.jobs * lists.HANDS_IN_A_JOB * lists.SITUATIONS >= 10**6


def test_the_situations_are_positions_on_which_the_spec_agrees():
    rng, trial = Random(1), lists.ListTrial(1)
    for _ in range(200):
        hand = some_hand(rng)
        trial.try_hand(rng.randrange(4), hand, rng.getrandbits(8))
        for match in trial.matches:
            state = state_of(match.position())
            check_state(state)
            if hand.bit_count() < 7:
                Lockstep(Subject(GAME, Adapter, position_laws=False), state).inspect()


def test_every_shape_is_both_faced_and_covered():
    rng, trial, covered = Random(2), lists.ListTrial(2), set()
    for _ in range(4000):
        trial.try_hand(0, some_hand(rng), 0)
        for match in trial.matches:
            table = int(match.words[9])
            if table and any(move & KIND_BITS == table & KIND_BITS for move in match.legal_moves(0)):
                covered.add((table & KIND_BITS, (table & DECK).bit_count()))
    # Single, pair, triple, full house, six stairs, and nine straights: none covers the longest.
    assert len({shape for shape in covered if shape[0] != BOMB}) == 4 + 6 + 9
    assert {(BOMB, length) for length in range(4, 11)} <= covered


def is_seven_wild_pairs(move):
    return move & KIND_BITS == STAIRS and move & PHOENIX and (move & DECK).bit_count() == 14


@pytest.mark.parametrize(
    ("doctor", "words_of_fault"),
    [
        (lambda moves: [move for move in moves if not is_seven_wild_pairs(move)], "does not list"),
        (lambda moves: moves[:-1] + moves[:1] if len(moves) == 33 else moves, "repeats"),
    ],
)
def test_a_doctored_list_is_blamed_by_the_spec(monkeypatch, doctor, words_of_fault):
    honest = Match.legal_moves
    monkeypatch.setattr(Match, "legal_moves", lambda match, seat: doctor(honest(match, seat)))
    with pytest.raises(Violation, match=words_of_fault):
        lists.LISTS.run(0, Random(0))


def test_a_fault_that_only_bots_see_has_a_position(monkeypatch):
    honest = batches.list_all
    monkeypatch.setattr(batches, "list_all", lambda *given: honest(*given[:3], False, *given[4:]))
    with pytest.raises(Violation, match="merged moves") as found:
        lists.LISTS.run(0, Random(0))
    check_state(found.value.history.start)


@pytest.mark.parametrize("listed", [[0, 5], [0, 5, 5], [0, 5, 8], [0, 5, -1], [0, 5, 7, 7]])
def test_lists_differ_by_anything_but_order(listed):
    expected, slots = np.array([0, 5, 7]), new_slots(4)
    assert is_same(np.array([7, 0, 5]), expected, slots)
    assert not is_same(np.array(listed), expected, slots)


def test_the_jobs_share_out_every_pattern_once():
    found = [pattern for job in range(7) for pattern in patterns(0x2434, 6, job, 7).tolist()]
    counts = product(range(5), range(4), range(5), range(3))
    assert sorted(found) == sorted(
        a | b << 4 | c << 8 | d << 12 for a, b, c, d in counts if a + b + c + d <= 6
    )


def test_suits_make_and_break_straight_bombs():
    for pattern in patterns(all_hands.SUITED_PATTERNS, 14, step=2003).tolist():
        counts = [pattern >> shift & 15 for shift in range(0, 52, 4)]
        made, broken = (all_hands.with_suits(pattern, makes, pattern % 3) for makes in (True, False))
        for hand in (made, broken):
            assert [(hand >> shift & 15).bit_count() for shift in range(4, 56, 4)] == counts
        most = sum(min(counts[low:end]) for low in range(9) for end in range(low + 5, 14))
        assert (flushes(made), flushes(broken)) == (most, 0)


def test_the_exhaustive_check_passes_a_sample():
    sample = patterns(all_hands.SUITED_PATTERNS, 14, step=10007)
    tried, hand, *_ = all_hands.try_patterns(sample, words(), words(), words(), new_slots(BUFFER_SIZE))
    assert (tried > len(sample), hand) == (True, 0)


def test_the_exhaustive_check_rejects_doctored_leads():
    hand, out, slots = 0x3333310 | PHOENIX, words(), new_slots(BUFFER_SIZE)
    *others, last = out[: subsets.every_lead(hand, 0, out)].tolist()
    assert all_hands.are_the_leads(np.array([*others, last]), hand, 0, slots)
    for ending in ([], [0], [others[0]], [last + (1 << 56)], [1 << 60 | 2 << 56 | 0x20]):
        assert not all_hands.are_the_leads(np.array(others + ending), hand, 0, slots)


def test_a_wrong_score_is_caught(monkeypatch):
    honest = Match.position

    def position(match):
        at = honest(match)
        is_rare = at.out == (3, 0, 1) and at.calls == (2, 1, 0, 2)
        return at._replace(scores=(at.scores[0] + 5 * is_rare, at.scores[1]))

    monkeypatch.setattr(Match, "position", position)
    with pytest.raises(Violation, match="the engine has"):
        [endings.SCORING.run(job, Random(job)) for job in range(endings.SCORING.jobs)]
