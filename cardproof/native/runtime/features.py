"""Fuzzing features: numbers that measure how far a game got, which the fuzzer tries to increase."""

from cardproof.jit import layout as at
from cardproof.jit.layout import SEQUENCE
from cardproof.jit.runtime.instructions import (
    high_level,
    inline,
    load,
    load16,
    read,
    store,
    store16,
    tagged,
    untagged,
)
from cardproof.jit.runtime.memory import as_fields, item, kind_of, size
from cardproof.jit.runtime.sequences import append, new_list
from cardproof.jit.words import Tagged
from cardproof.native import shared
from cardproof.native.shared import MAX_PROBES

# The features, in order. For each probe: its most visits in one step, its total visits, and the fewest legal
# moves in a step that reached it. Then for each field of the state: its largest and smallest size.
_TOTAL, _FEWEST, _FIELDS = MAX_PROBES, 2 * MAX_PROBES, 3 * MAX_PROBES
CAP = 64  # larger values are not more interesting


@inline
def visit(probe: int, times: int) -> None:
    store16(shared.VISITS + 2 * probe, load16(shared.VISITS + 2 * probe) + times)


@inline
def _reach(feature: int, number: int) -> None:
    best, number = load(shared.IN_GAME + 8 * feature), CAP if number > CAP else number
    store(shared.IN_GAME + 8 * feature, number if number > best else best)


@inline
def _end_of_group(first: int) -> int:
    return shared.FEATURES if first == _FIELDS else first + read(shared.PROBES)


def begin_features() -> None:
    for probe in range(read(shared.PROBES)):
        store16(shared.VISITS + 2 * probe, 0)
        for feature in range(probe, _FIELDS, MAX_PROBES):
            store(shared.IN_GAME + 8 * feature, 0)
    for feature in range(_FIELDS, shared.FEATURES):
        store(shared.IN_GAME + 8 * feature, 0)


def saved_features() -> Tagged:
    """A list of those in use, in the order of `restore_features`."""
    saved = new_list()
    for first in range(0, _FIELDS + 1, MAX_PROBES):
        for feature in range(first, _end_of_group(first)):
            append(saved, tagged(load(shared.IN_GAME + 8 * feature)))
    return saved


def restore_features(saved: Tagged) -> None:
    index = 0
    for first in range(0, _FIELDS + 1, MAX_PROBES):
        for feature in range(first, _end_of_group(first)):
            store(shared.IN_GAME + 8 * feature, untagged(item(saved, index)))
            index += 1


@high_level
def count_visits(moves: Tagged) -> Tagged:
    """Adds up the visits since the last call. `moves` is the number of legal moves in that step, or 0."""
    total = 0
    for four in range(0, read(shared.PROBES), 4):
        if load(shared.VISITS + 2 * four):
            for probe in range(four, four + 4):
                visits = load16(shared.VISITS + 2 * probe)
                total += visits
                _reach(probe, visits)
                _reach(_TOTAL + probe, load(shared.IN_GAME + 8 * (_TOTAL + probe)) + (visits > 0))
                _reach(_FEWEST + probe, CAP - untagged(moves) if (visits > 0) & (moves != at.ZERO) else 0)
            store(shared.VISITS + 2 * four, 0)
    return tagged(total)


def measure_fields(state: Tagged) -> None:
    fields = as_fields(state)
    for index in range(size(fields) if size(fields) < shared.MAX_FIELDS else shared.MAX_FIELDS):
        value = item(fields, index)
        number = untagged(value) if value & 1 else size(value) if value & 7 == SEQUENCE else 0
        _reach(_FIELDS + 2 * index, number)
        _reach(_FIELDS + 2 * index + 1, -number)
        if kind_of(value) <= at.LIST and number and item(value, 0) & 1:  # for example scores
            for each in range(number):
                number = untagged(item(value, each)) if item(value, each) & 1 else 0
                _reach(_FIELDS + 2 * index + 1, number if number > 0 else -number)


def equals_record(feature: Tagged) -> bool:
    return load(shared.IN_GAME + 8 * untagged(feature)) == load(shared.RECORDS + 8 * untagged(feature))


def beats_a_record() -> bool:
    """Also counts the game for each record that it equals."""
    beats = False
    for first in range(0, _FIELDS + 1, MAX_PROBES):
        for feature in range(first, _end_of_group(first)):
            number, record = load(shared.IN_GAME + 8 * feature), load(shared.RECORDS + 8 * feature)
            beats |= number > record
            store(shared.EQUALLED + 8 * feature, load(shared.EQUALLED + 8 * feature) + (number == record))
    return beats
