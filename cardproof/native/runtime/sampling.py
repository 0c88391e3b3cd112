"""Choosing the steps and merges that Python checks: each that takes a new branch, and a random sample."""

from cardproof.jit import layout as at
from cardproof.jit.layout import SEQUENCE
from cardproof.jit.runtime.instructions import inline, likely, load, read, store, write
from cardproof.jit.runtime.keys import ask_host
from cardproof.jit.runtime.memory import copy_blocks, new_fields
from cardproof.jit.runtime.twister import STATE, WORDS
from cardproof.native import shared
from cardproof.native.runtime.transpositions import states_visited, visited

MERGES = shared.MAX_COUNTDOWNS - 1  # the number of their countdown


@inline
def pass_branch(mark: int) -> None:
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


@inline
def is_due(step: int) -> bool:
    return _count_down(step >> 1) | read(shared.HAS_NEW_BRANCH) < 0


def check_step(report: object) -> None:
    """Of the step, its arguments and its result."""
    ask_host(shared.CHECK_STEP, report)  # type: ignore[arg-type]


@inline
def watch_slot(entry: int) -> int:
    """The index in WATCHED for the entry at this address. Python calls this too."""
    return (entry >> 3) & (shared.MAX_WATCHED - 1)


@inline
def sampled_entry(state: int) -> int:
    """`visited`. The host is shown the first state of a few entries, and later ones that get those."""
    known = states_visited()
    entry = visited(state)
    if read(shared.SHAPE) == at.TRUE:
        return entry
    if states_visited() == known:
        write(shared.LAST_STATE, 0)
        is_shown = load(shared.WATCHED + 8 * watch_slot(entry >> 1)) == entry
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
def save_rng(rng: int) -> None:
    """So that Python can draw the same numbers."""
    copy_blocks(shared.RANDOM_BEFORE, rng, (STATE + 4 * WORDS) >> 3)
