"""The order in which a run takes its cases."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import islice
from time import monotonic
from typing import Generic

from cardproof.core.game import Game
from cardproof.core.parts import M, R, S
from cardproof.tools.conform.cases import Case
from cardproof.tools.conform.conformance import Conformance, MakeConformance, fullest
from cardproof.tools.conform.corpus import Family
from cardproof.tools.conform.packing import unpack
from cardproof.tools.conform.plan import Plan
from cardproof.tools.conform.protocol import Level
from cardproof_spec.text import within


@lru_cache(maxsize=32)
def cases_of(
    make: MakeConformance[R, S, M], game: Game[R, S, M], rules: R, level: Level, seed: int, examples: int
) -> dict[str, Case[S, M]]:
    """By id. They do not depend on an engine's conventions."""
    cases: dict[str, Case[S, M]] = {}
    for family in fullest(make, game, rules).cases.families(level):
        for case in family.draw(seed, examples):
            cases.setdefault(case.id(game.spec), case)
    return cases


def chosen_cases(
    plan: Plan[R, S, M], conformance: Conformance[R, S, M], level: Level
) -> dict[str, Case[S, M]]:
    if not plan.only:
        return cases_of(plan.conformance, plan.game, conformance.rules, level, plan.seed, plan.examples)
    found = {name: case for name, case in packed_cases(plan, conformance).items() if case.level == level}
    sought = {name for name, word in plan.only.items() if not word and name.startswith(f"{level}-")}
    families = fullest(plan.conformance, plan.game, conformance.rules).cases.families(level) if sought else ()
    for case in _smaller_runs_first(families, plan.seed, plan.examples):
        if (name := case.id(plan.game.spec)) in sought:
            found[name] = case
            sought.remove(name)
            if not sought:
                break
    return found


def packed_cases(plan: Plan[R, S, M], conformance: Conformance[R, S, M]) -> dict[str, Case[S, M]]:
    cases = {}
    for name, word in plan.only.items():
        if word:
            with within(f"the case {name}"):
                cases[name] = unpack(conformance, word)
    return cases


def _smaller_runs_first(families: Sequence[Family[S, M]], seed: int, examples: int) -> Iterator[Case[S, M]]:
    draws = [(family, family.draw(seed, examples)) for family in families]
    for size in range(examples):
        for family, cases in draws:
            yield from islice(cases, family.size(size + 1) - family.size(size))


@dataclass
class _Queue(Generic[S, M]):
    family: Family[S, M]
    cases: Iterator[Case[S, M]]
    due: int
    taken: int = 0
    seconds: float = 0

    def urgency(self) -> tuple[bool, float]:
        return self.taken >= self.due, self.seconds / self.family.share


class TimeShare(Generic[S, M]):
    """Divides the time between families, so that a short run samples all and favours the likeliest to fail.

    No family goes beyond its number of cases for `examples` until all have reached theirs.
    """

    def __init__(self, families: Sequence[Family[S, M]], seed: int, examples: int, most: int) -> None:
        by_share = sorted(families, key=lambda family: -family.share)
        self._queues = [_Queue(each, each.draw(seed, most), each.size(examples)) for each in by_share]
        self.examples = examples  # the smallest value that covers every case taken so far

    @property
    def untaken(self) -> int:
        """An upper bound on the cases for `examples` that are not yet taken."""
        return sum(max(0, queue.due - queue.taken) for queue in self._queues)

    def cases(self, has_time: Callable[[], bool]) -> Iterator[Case[S, M]]:
        while self._queues and has_time():
            queue, started = min(self._queues, key=_Queue.urgency), monotonic()
            if (case := next(queue.cases, None)) is None:
                self._queues.remove(queue)
                continue
            queue.taken += 1
            while queue.family.size(self.examples) < queue.taken:
                self.examples += 1
            yield case
            queue.seconds += monotonic() - started
