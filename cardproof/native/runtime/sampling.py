"""Choosing the steps and merges that Python checks: each that takes a new branch, and a random sample."""

from cardproof.jit import layout as at
from cardproof.jit.layout import SEQUENCE
from cardproof.jit.runtime.instructions import (
    high_level,
    inline,
    likely,
    load,
    read,
    store,
    untagged,
    write,
)
from cardproof.jit.runtime.keys import ask_host
from cardproof.jit.runtime.memory import copy_blocks, new_fields
from cardproof.jit.runtime.twister import STATE, WORDS
from cardproof.jit.words import Address, Tagged
from cardproof.native import shared
from cardproof.native.runtime.transpositions import states_visited, visited

MERGES = shared.MAX_COUNTDOWNS - 1  # the number of their countdown


@inline
def pass_branch(mark: Address[int]) -> None:
    """The mark is left with the number of the check that is to cover the branch."""
    if likely(read(mark)):
        return
    write(mark, read(shared.CHECKS_MADE) + 1)
    write(shared.HAS_NEW_BRANCH, -1)


@inline
def _count_down(number: int) -> int:
    left = read(shared.COUNTDOWNS + 8 * number) - 1
    write(shared.COUNTDOWNS + 8 * number, left)
    return left


@high_level
@inline
def is_due(step: Tagged) -> bool:
    return _count_down(untagged(step)) | read(shared.HAS_NEW_BRANCH) < 0


@high_level
def check_step(report: Tagged) -> None:
    """Of the step, its arguments and its result."""
    ask_host(shared.CHECK_STEP, report)


@inline
def watch_slot(entry: int) -> int:
    """The index in WATCHED for the entry at this address. Python calls this too."""
    return (entry >> 3) & (shared.MAX_WATCHED - 1)


@inline
def sampled_entry(state: Tagged) -> Tagged:
    """`visited`. The host is shown the first state of a few entries, and later ones that get those."""
    known = states_visited()
    entry = visited(state)
    if read(shared.SHAPE) == at.TRUE:
        return entry
    if states_visited() == known:
        write(shared.LAST_STATE, at.NULL)
        is_shown = load(shared.WATCHED + 8 * watch_slot(untagged(entry))) == entry
    else:
        is_shown = _count_down(MERGES) < 0
        write(shared.LAST_STATE, state)
        write(shared.LAST_ENTRY, entry)
    if is_shown:
        pair = new_fields(at.TUPLE, 2)
        store(pair + at.FIELDS, entry)
        store(pair + at.FIELDS + 8, state)
        ask_host(shared.CHECK_MERGE, pair + SEQUENCE)
    return entry


@inline
def save_rng(rng: Tagged) -> None:
    """So that Python can draw the same numbers."""
    copy_blocks(shared.RANDOM_BEFORE, rng - at.OBJECT, (STATE + 4 * WORDS) >> 3)
