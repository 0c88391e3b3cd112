"""Pieces of work, and the portions of a long `verify`."""

import os
import time
from functools import partial

import pytest

from cardproof import BadInput
from cardproof.games import Entry
from cardproof.tools.verify import jobs as portions
from cardproof.workers import Workers
from tests.tools.verify import faulty


def test_results_keep_their_order_and_a_dead_process_is_reported():
    pieces = [partial(time.sleep, 0.5), *(partial(abs, -number) for number in range(9)), partial(os._exit, 1)]
    assert list(Workers(2).in_order(pieces[:-1])) == [None, *range(9)]
    with pytest.raises(BadInput, match="was killed"):
        list(Workers(2).in_order(pieces[-1:]))


def first_property(game, engine_of, examples, name):
    found = portions.check_games([game], engine_of, examples, 1, Workers())
    return next(checked for checked in found if checked.result.property.aim.name == name)


def test_each_portion_has_cases_of_its_own(monkeypatch):
    monkeypatch.setattr(portions, "PORTION_SIZE", 3)
    name = portions._properties("teech", Entry.engine)[0].aim.name
    once, twice = (first_property("teech", Entry.engine, n, name).result.tally for n in (3, 6))
    assert once.positions < twice.positions
    assert twice.rule_hits != once.rule_hits + once.rule_hits


def test_a_failure_ends_its_property(monkeypatch):
    monkeypatch.setattr(portions, "PORTION_SIZE", 100)
    checked = first_property("tichu", lambda game: faulty.PhoenixPairsTheDragon, 10**7, "card-sets")
    assert checked.failure.failure.rule == checked.result.fault.rule == "special.alone"
