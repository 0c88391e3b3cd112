"""Checks the move lists of every pattern of ranks."""

from random import Random

import numpy as np

from cardproof.core.parts import Check
from cardproof.core.violations import Fault
from cardproof.games.tichu.checks.lists import ListTrial
from cardproof.games.tichu.conversion import cards_of
from cardproof_engine.oracle.list_comparison import new_slots
from cardproof_engine.oracle.patterns import list_patterns
from cardproof_engine.tichu.cards import FULL_HAND
from cardproof_engine.tichu.oracle.all_hands import SUITED_PATTERNS, try_patterns
from cardproof_engine.tichu.plays import BUFFER_SIZE
from cardproof_engine.tichu.rules import SWITCH_NAMES
from cardproof_spec.cards import names

_JOBS = 251  # each takes every n-th pattern, so they are equally long


def _run(number: int, rng: Random) -> int:
    leads, expected, out = (np.empty(BUFFER_SIZE, dtype=np.int64) for _ in range(3))
    patterns = np.empty(list_patterns(SUITED_PATTERNS, FULL_HAND, number, _JOBS, out[:0]), dtype=np.int64)
    list_patterns(SUITED_PATTERNS, FULL_HAND, number, _JOBS, patterns)
    tried, hand, table, switches = try_patterns(patterns, leads, expected, out, new_slots(BUFFER_SIZE))
    if hand:
        ListTrial(number).try_hand(0, hand, switches)  # gives a better report, if it fails too
        held, faced = (names(sorted(cards_of(cards))) for cards in (hand, table))
        on = " and ".join(name for bit, name in enumerate(SWITCH_NAMES) if switches >> bit & 1)
        where = f"on {faced or 'an empty table'}, with {on or 'no switch'}"
        raise Fault("move-list", None, f"the plays of {held} are wrong {where}")
    return tried


PATTERNS = Check(
    "patterns",
    "every pattern of ranks and special cards has the right leads, and the right plays on the lowest table "
    "of each shape that it can lead (other tables and wishes are only sampled): "
    "in suits that make no straight bomb, and in suits that make the most; under the standard rules and, "
    "with the Phoenix or a straight bomb, under the three switches that add plays, all on",
    "pattern",
    _run,
    jobs=_JOBS,
    is_exhaustive=True,
    is_slow=True,
)
