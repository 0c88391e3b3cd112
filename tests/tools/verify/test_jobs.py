"""A long run, cut into jobs."""

import pickle

from cardproof.games import GAMES
from cardproof.tools.verify import runner
from cardproof.tools.verify.effort import Effort
from cardproof.workers import Workers
from tests.tables import with_engine
from tests.tools.verify import faulty


def first_property(game, examples):
    return next(runner.verify_games({game: []}, Effort(1, examples), Workers())).checked


def test_each_job_has_cases_of_its_own(monkeypatch):
    monkeypatch.setattr(runner, "JOB_SIZE", 3)
    once, twice = (first_property(GAMES["teech"], examples).hits for examples in (3, 6))
    assert once.positions < twice.positions
    assert twice.rules != once.rules + once.rules


def test_a_failure_ends_its_property_and_a_worker_gets_the_very_game(monkeypatch):
    monkeypatch.setattr(runner, "JOB_SIZE", 100)
    sent = pickle.loads(pickle.dumps(with_engine(GAMES["tichu"], faulty.PhoenixPairsTheDragon)))
    assert first_property(sent, 10**7).fault.rule == "special.alone"
