"""How often a condition holds in the engine's random rounds."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import count
from typing import Generic

import numpy as np

from cardproof.core.parts import M, R, S
from cardproof.tools.ask.examples import RoundExample
from cardproof.tools.ask.recordings import RandomRounds
from cardproof.tools.ask.vocabulary import RoundPredicates
from cardproof_proofs.conditions import Condition, all_predicates_of
from cardproof_spec.interface import Spec

MOST_ROUNDS = 3_000_000
_ROWS = 1 << 14  # at a time, so that they stay in the processor's cache


@dataclass
class Frequency(Generic[R, S, M]):
    played: int = 0
    trials: int = 0  # rounds that meet the given condition
    hits: int = 0
    example: RoundExample[R, S, M] | None = None  # the first hit
    manner: str = ""


def frequency_of(
    spec: Spec[R, S, M],
    predicates: RoundPredicates[R, S, M],
    rules: R,
    condition: Condition,
    given: Condition | None,
    is_enough: Callable[[Frequency[R, S, M]], bool],
) -> Frequency[R, S, M]:
    """The seeds are fixed, so the same question sees the same rounds."""
    found, record = Frequency[R, S, M](), predicates.recorder()
    asked = {
        predicate.name for predicate in all_predicates_of(condition if given is None else condition & given)
    }
    for seed in count():
        recording = record(rules, seed, _ROWS, asked)
        rounds = RandomRounds(recording)
        counted = np.ones(len(rounds.ends), bool) if given is None else rounds.meet(given)
        hits = np.flatnonzero(counted & rounds.meet(condition))
        if len(hits) and not found.example:
            rows = range(rounds.starts[hits[0]], rounds.ends[hits[0]])
            found.example = RoundExample(
                spec, predicates, recording.state(rows[0]), [recording.move(row) for row in rows]
            )
        found.played, found.manner = found.played + len(counted), recording.manner
        found.trials, found.hits = found.trials + int(counted.sum()), found.hits + len(hits)
        if found.played >= MOST_ROUNDS or is_enough(found):
            break
    return found
