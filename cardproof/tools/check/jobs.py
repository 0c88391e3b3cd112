"""The jobs of a `check`. Each gives the same result in any process."""

from collections.abc import Callable, Generator, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial
from random import Random
from time import time
from typing import NamedTuple, Protocol, cast

from cardproof.core.node import Node
from cardproof.core.violations import Fault, History, Violation
from cardproof.search.space import NoLongerLegal, Reveal, SomeSpace
from cardproof.tools.check.campaigns import Campaign
from cardproof.tools.check.referee import NodeViolation, Referee, steps_to
from cardproof.tools.check.stallers import stalled_games
from cardproof.workers import Workers
from cardproof_spec.errors import BadInput, IllegalMove

Tell = Callable[[str], None]  # shows progress

_NO_GAMES = cast(tuple[Node, Node], ())


def tell_nothing(text: str) -> None:
    pass


def add_notes(totals: dict[str, object], notes: Mapping[str, object]) -> None:
    """An observer's notes are its attributes that count, or that are None until the first example."""
    for name, value in notes.items():
        known = totals.get(name)
        totals[name] = known + value if isinstance(known, int) and isinstance(value, int) else known or value


class CheckedGame(NamedTuple):
    positions: int = 0
    cut_off: int = 0
    violation: NodeViolation | None = None


@dataclass(frozen=True)
class JobResult:
    games: Sequence[CheckedGame]  # all of them if they are random, and else one that failed
    is_random: bool = False
    stalled: int = 0  # games
    campaign: Campaign | None = None
    reveals: Sequence[Reveal] = ()
    notes: Mapping[str, object] = field(default_factory=dict)  # the observer's


CheckJob = Callable[[Referee, int, Tell], JobResult]  # the number is the seed


class Fuzz(Protocol):
    def random_games(self, space: SomeSpace, rules: object, usual: int) -> int:
        """How many should come before it by default."""

    def campaigns(self, deadline: float, processes: int) -> Iterable[CheckJob]: ...


def random_games(numbers: range, deadline: float, referee: Referee, seed: int, tell: Tell) -> JobResult:
    games = []
    for number in numbers:
        if number and time() >= deadline:
            break
        referee.positions = referee.cut_off = 0
        violation = referee.play(Random(f"{seed} {number}"))
        games.append(CheckedGame(referee.positions, referee.cut_off, violation))
        if violation and violation.is_undecided:
            break
    return JobResult(games, is_random=True)


def stalling(numbers: range, deadline: float, referee: Referee, seed: int, tell: Tell) -> JobResult:
    games = 0
    for number in numbers if referee.space.move_limit else ():
        if time() >= deadline:
            break
        games += 1
        for violation in stalled_games(referee, referee.start, 1, seed, number):
            return JobResult([CheckedGame(violation=violation)], stalled=games)
    return JobResult((), stalled=games)


class _GameText(NamedTuple):
    """A node cannot be pickled, since its state has the user's classes."""

    start: str
    steps: Sequence[str]

    @classmethod
    def of(cls, space: SomeSpace, node: Node) -> "_GameText":
        return cls(space.write(node.restart()), list(map(node.write, node.history)))

    def node(self, space: SomeSpace) -> Node:
        """As far as the game goes again, which is to its end unless its rules are not deterministic."""
        at = space.read_recorded(self.start)
        with suppress(Fault, BadInput, IllegalMove, NoLongerLegal):
            for text in self.steps:
                at = at.after(space.read_step(text, at))
        return at


class _ViolationText(NamedTuple):
    fault: tuple[str, str | None, str, str | None]
    game: _GameText
    offer: str | None

    @classmethod
    def of(cls, space: SomeSpace, found: NodeViolation) -> "_ViolationText":
        node = found.history.start
        offer = node.write(steps_to(found)[-1]) if found.history.offer else None
        return cls((found.check, found.rule, found.problem, found.place), _GameText.of(space, node), offer)

    def violation(self, space: SomeSpace) -> NodeViolation:
        node, offer = self.game.node(space), None
        with suppress(Fault, BadInput, IllegalMove):
            offer = space.read_step(self.offer, node) if self.offer else None
        return Violation(Fault(*self.fault), History(node, offer=offer))


class _ResultText(NamedTuple):
    rest: JobResult
    violations: Sequence[_ViolationText | None]
    reveals: Sequence[tuple[Reveal, _GameText, _GameText]]  # with its games taken out

    @classmethod
    def of(cls, space: SomeSpace, result: JobResult) -> "_ResultText":
        return cls(
            replace(result, games=[each._replace(violation=None) for each in result.games], reveals=()),
            [_ViolationText.of(space, each.violation) if each.violation else None for each in result.games],
            [
                (
                    each._replace(games=_NO_GAMES),
                    _GameText.of(space, each.games[0]),
                    _GameText.of(space, each.games[1]),
                )
                for each in result.reveals
            ],
        )

    def result(self, space: SomeSpace) -> JobResult:
        games = [
            game._replace(violation=text.violation(space)) if text else game
            for game, text in zip(self.rest.games, self.violations, strict=True)
        ]
        reveals = [each._replace(games=(a.node(space), b.node(space))) for each, a, b in self.reveals]
        return replace(self.rest, games=games, reveals=reveals)


@dataclass(frozen=True)
class CheckSetup:
    space: SomeSpace
    rules: object
    start: Node | None
    seed: int

    def run(self, job: CheckJob, tell: Tell = tell_nothing) -> JobResult:
        observer = self.space.observer()
        names = [name for name, value in vars(observer).items() if value is None or type(value) is int]
        result = job(Referee(self.space, self.rules, self.start, observer), self.seed, tell)
        return replace(result, reveals=observer.reveals(), notes={n: vars(observer)[n] for n in names})

    def results(
        self, jobs: Iterable[CheckJob], workers: Workers, tell: Tell
    ) -> Generator[JobResult, None, None]:
        if workers.are_here:
            yield from (self.run(job, tell) for job in jobs)
            return
        space, start = self.space, _GameText.of(self.space, self.start) if self.start else None
        elsewhere = partial(_run_elsewhere, space, space.write_rules(self.rules), start, self.seed)
        yield from (text.result(space) for text in workers.in_order(partial(elsewhere, job) for job in jobs))


def _run_elsewhere(
    space: SomeSpace, rules: str, start: _GameText | None, seed: int, job: CheckJob
) -> _ResultText:
    setup = CheckSetup(space, space.read_rules(rules), start.node(space) if start else None, seed)
    return _ResultText.of(space, setup.run(job))
