"""Choosing the steps and merges that Python checks: each that takes a new branch, and a random sample."""

from cardproof.native import layout as at
from cardproof.native.layout import ROW
from cardproof.native.runtime.instructions import inline, likely, load, read, store, write
from cardproof.native.runtime.keys import ask_host, states_visited, visited
from cardproof.native.runtime.memory import new_fields

MERGES = at.MOST_COUNTDOWNS - 1  # the number of their countdown


@inline
def pass_branch(mark: int) -> None:
    """The mark is left with the number of the check that is to cover the branch."""
    if likely(read(mark)):
        return
    write(mark, read(at.CHECKS_MADE) + 1)
    write(at.HAS_NEW_BRANCH, -1)


@inline
def _count_down(number: int) -> int:
    left = read(at.COUNTDOWNS + 8 * number) - 1
    write(at.COUNTDOWNS + 8 * number, left)
    return left


@inline
def is_due(step: int) -> bool:
    return _count_down(step >> 1) | read(at.HAS_NEW_BRANCH) < 0


def check_step(report: object) -> None:
    """Of the step, its arguments and its result."""
    ask_host(at.CHECK_STEP, report)  # type: ignore[arg-type]


@inline
def sampled_entry(state: int) -> int:
    """`visited`. The host is shown the first state of a few entries, and later ones that get those."""
    known = states_visited()
    entry = visited(state)
    if read(at.SHAPE) == at.TRUE:
        return entry
    if states_visited() == known:
        write(at.LAST_STATE, 0)
        is_shown = load(at.WATCHED + 8 * ((entry >> 4) & (at.MOST_WATCHED - 1))) == entry
    else:
        is_shown = _count_down(MERGES) < 0
        write(at.LAST_STATE, state)
        write(at.LAST_ENTRY, entry)
    if is_shown:
        pair = new_fields(at.TUPLE, 2)
        store(pair + at.FIELDS, entry)
        store(pair + at.FIELDS + 8, state)
        ask_host(at.CHECK_MERGE, pair + ROW)
    return entry
