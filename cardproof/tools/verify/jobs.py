"""The jobs of a run. Each gives the same result in any process."""

from math import ceil
from pathlib import Path
from random import Random
from time import perf_counter

from cardproof.core.game import Game
from cardproof.core.lockstep import Hits, Subject
from cardproof.core.parts import Check, M, R, S
from cardproof.core.records import RecordedFault, record_of
from cardproof.core.violations import Fault, Violation
from cardproof.tools.verify.properties import Property, properties_of
from cardproof.tools.verify.results import Checked
from cardproof.tools.verify.settings import search
from cardproof.tools.verify.shrinker import shrink


def run_named_property(
    game: Game[R, S, M], name: str, examples: int, seed: int, database: Path | None = None
) -> Checked:
    """A property does not pickle, so a worker finds it again by its name."""
    [prop] = (each for each in properties_of(game) if each.name == name)
    return run_property(prop, examples, seed, database)


def run_property(prop: Property[R, S, M], examples: int, seed: int, database: Path | None = None) -> Checked:
    trial, fault, record, started = prop.trial(), None, None, perf_counter()
    try:
        search(prop, trial, ceil(examples * prop.share / 100), seed, database)
    except Violation as found:
        record = record_of(trial.subject.game.spec, shrink(trial.subject, found))
        fault = record.failure
    except Fault as found:
        fault = RecordedFault(found.check, found.rule, found.message)
    hits = Hits() + trial.hits
    return Checked(1, hits.positions, hits, perf_counter() - started, fault, record, replays=bool(record))


def run_check(game: Game[R, S, M], check: Check, number: int, seed: int) -> Checked:
    amount, fault, record, replays, started = 0, None, None, False, perf_counter()
    try:
        amount = check.run(number, Random(f"{seed} {game.name}.{check.name} {number}"))
    except Violation as found:
        smallest = shrink(Subject(game, game.load_engine(), position_laws=False), found)
        record, replays = record_of(game.spec, smallest), smallest is not found
        fault = record.failure
    except Fault as found:
        fault = RecordedFault(found.check, found.rule, found.message)
    except Exception as error:  # a broken engine may raise anything
        fault = RecordedFault("crash", None, f"{type(error).__name__}: {error}")
    return Checked(1, amount, Hits(), perf_counter() - started, fault, record, replays)
