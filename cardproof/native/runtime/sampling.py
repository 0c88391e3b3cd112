"""Picks the steps and merges for the cross-check: each one that takes a new branch, and a random sample."""

from cardproof.jit import layout as at
from cardproof.jit.layout import SEQUENCE
from cardproof.jit.runtime.instructions import high_level, inline, likely, load, read, store, untagged, write
from cardproof.jit.runtime.keys import ask_host
from cardproof.jit.runtime.memory import copy_blocks, new_fields
from cardproof.jit.runtime.twister import STATE, WORDS
from cardproof.jit.words import Address, Tagged
from cardproof.native import shared
from cardproof.native.runtime.transpositions import states_visited, visited

MERGES = shared.MAX_COUNTDOWNS - 1  # the index of the countdown for merges


@inline
def pass_branch(mark: Address[int]) -> None:
    """On the first visit, sets the mark to the number of the check that will cover the branch."""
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
    """`report` is a tuple of the step, its arguments and its result."""
    ask_host(shared.CHECK_STEP, report)


@inline
def watch_slot(entry: int) -> int:
    """The index in WATCHED for the entry at this address. Python calls this too."""
    return (entry >> 3) & (shared.MAX_WATCHED - 1)


@inline
def sampled_entry(state: Tagged) -> Tagged:
    """Like `visited`. For a few entries, it reports the first state and those merged with it to Python."""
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
    """Saves the generator's state, so that the cross-check can draw the same numbers."""
    copy_blocks(shared.RANDOM_BEFORE, rng - at.OBJECT, (STATE + 4 * WORDS) >> 3)
