"""A run of `verify`, cut into jobs that find the same things in whichever process they run."""

import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from time import perf_counter

from hypothesis.configuration import set_hypothesis_home_dir

from cardproof.core.faults import Counterexample
from cardproof.core.game import Game, SomeGame
from cardproof.core.lockstep import Hits
from cardproof.core.parts import M, R, S
from cardproof.core.records import record_of
from cardproof.tools.verify.properties import Property, properties_of
from cardproof.tools.verify.results import PropertyResult
from cardproof.tools.verify.shrinking import shrink
from cardproof.workers import Workers

JOB_SIZE = 500  # examples


def verify_games(
    games: Sequence[SomeGame], examples: int, seed: int, workers: Workers
) -> Iterator[PropertyResult]:
    """Each property's result, in order. A property's first failure is its last."""
    named = [(game, prop.name) for game in games for prop in properties_of(game)]
    starts, ended = range(0, examples, JOB_SIZE), set[str]()
    jobs = (
        partial(_job, game, name, min(JOB_SIZE, examples - start), seed + (start << 64))
        for game, name in named
        for start in starts
        if name not in ended
    )
    parts: list[PropertyResult] = []
    for part in workers.in_order(jobs):
        if part.name not in ended:
            parts.append(part)
            if part.failure or len(parts) == len(starts):
                ended.add(part.name)
                yield replace(
                    part, hits=sum((p.hits for p in parts), Hits()), seconds=sum(p.seconds for p in parts)
                )
                parts = []


def _job(game: Game[R, S, M], name: str, examples: int, seed: int) -> PropertyResult:
    [prop] = (each for each in properties_of(game) if each.name == name)
    with _in_scratch_folder():
        return check(prop, examples, seed)


def check(prop: Property[R, S, M], examples: int, seed: int) -> PropertyResult:
    game, hits, failure, started = prop.subject.game, Hits(), None, perf_counter()
    try:
        prop.run(examples, seed, hits)
    except Counterexample as found:
        failure = record_of(game.spec, shrink(prop.subject, found))
    return PropertyResult(game.name, prop.name, prop.claim, hits, perf_counter() - started, failure)


@contextmanager
def _in_scratch_folder() -> Iterator[None]:
    with tempfile.TemporaryDirectory() as scratch:
        set_hypothesis_home_dir(scratch)  # or it would leave a folder wherever the user is
        try:
            yield
        finally:
            set_hypothesis_home_dir(None)
