"""The properties of `verify` as ordinary Hypothesis tests, for pytest's flags and profiles.

pytest tests/tools/verify/test_hypothesis.py -k tichu --hypothesis-show-statistics
"""

from dataclasses import replace
from math import ceil

from hypothesis import HealthCheck, settings

from cardproof.games import GAMES
from cardproof.tools.verify.properties import properties_of


def as_test(prop):
    """The profile's `max_examples` has the effect of `verify --examples`."""
    test = prop.test(prop.trial())
    chosen = {
        "max_examples": 1 + ceil(settings().max_examples * prop.share / 100),
        "suppress_health_check": list(HealthCheck),
        "deadline": None,
    }
    if isinstance(test, type):
        test.TestCase.settings = settings(test.TestCase.settings, **chosen)
        return test.TestCase
    return settings(**chosen)(test)


for game in GAMES.values():
    # Collecting the tests must not load an engine.
    lazy = replace(game, engine=lambda game=game: lambda start: game.load_engine()(start))
    for each in properties_of(lazy):
        globals()["test_" + each.name.replace("-", "_").replace(".", "_")] = as_test(each)
