"""The coverage-guided fuzzer of a user's game: compiled as far as it can be, and else in Python."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from math import inf
from time import time
from types import CodeType
from typing import NamedTuple, cast

from cardproof.core.node import Node, Order
from cardproof.core.tree import Choice
from cardproof.loaders.file import measures
from cardproof.loaders.file.calls import GameFault
from cardproof.loaders.file.definition import Definition
from cardproof.loaders.file.position import Position
from cardproof.loaders.file.probes import SourceLine
from cardproof.loaders.file.space import FileSpace
from cardproof.loaders.file.variants import Rules
from cardproof.native.runner import NativeRunner
from cardproof.search.node_tree import UnknownStep, step_of
from cardproof.search.playouts import random_end
from cardproof.search.runner import Fallback
from cardproof.search.space import SomeSpace
from cardproof.tools.check.campaigns import Campaign
from cardproof.tools.check.jobs import CheckedGame, CheckJob, JobResult, Tell, tell_nothing
from cardproof.tools.check.mutation import Batch, Script, vary
from cardproof.tools.check.python_target import PythonTarget
from cardproof.tools.check.referee import NodeViolation, Referee

GAMES = 200_000  # by default
# There are fewer games where they have more moves than this and, by default, where they take more branches.
# Unlike time, these are the same in every run.
_MOVES_A_GAME, _BRANCHES_A_GAME = 60, 3000
_BRANCHES_IN_A_SLOW_GAME = 25_000
_SLOWDOWN = 400  # Python plays so many times fewer games by default
_LONGEST_CAMPAIGN = 200_000  # games
_BATCH, _BATCH_IN_PYTHON = 50, 10  # mutations of one game
_MOST_ENDLESS = 3  # games that pass MOST_MOVES, which Python plays again to look for a trap
_MOST_SUSPECTS = 10  # games that fell back or failed, each of which Python plays again
_FOR_CASES, _STEPS_FOR_CASES = 40_000, 8_000  # games fuzzed for `conform`, and the steps of those it gets
_MOST_LAW_FALLBACKS = 3  # in one law that holds, after which compiled code leaves it out


class _FuzzBudget(NamedTuple):
    games: float
    branches: float = inf


@dataclass(frozen=True)
class FileFuzz:
    """Unless `games` is exact, there are fewer in Python, and fewer if the game's rules are slow."""

    games: int | None
    is_exact: bool = False
    compiles: bool = True

    def random_games(self, space: SomeSpace, rules: object, usual: int) -> int:
        """Fewer if the rules are slow, since compiled fuzzing then finds more in the same time."""
        with suppress(GameFault):  # the random games report it
            if self.compiles:
                branches = PythonTarget(
                    cast(FileSpace, space).definition, cast(Rules, rules)
                ).branches_in_a_game()
                return max(usual // 3, min(usual, usual * _BRANCHES_IN_A_SLOW_GAME // (branches + 1)))
        return usual

    def campaigns(self, deadline: float, processes: int) -> Iterator[CheckJob]:
        if deadline < inf:
            yield from (partial(self._run, number, deadline) for number in range(processes))
            return
        games = GAMES if self.games is None else self.games
        for number, first in enumerate(range(0, games, _LONGEST_CAMPAIGN)):
            yield partial(replace(self, games=min(games - first, _LONGEST_CAMPAIGN))._run, number, inf)

    def _budget(self, slowdown: int) -> _FuzzBudget:
        if self.games is None:
            return _FuzzBudget(inf)
        if self.is_exact:
            return _FuzzBudget(self.games)
        games = -(-self.games // slowdown)
        return _FuzzBudget(games, _BRANCHES_A_GAME * games * (1 if slowdown == 1 else 2))

    def _run(self, number: int, deadline: float, referee: Referee, seed: int, tell: Tell) -> JobResult:
        if time() >= deadline:
            return JobResult(())
        fuzzer = _Fuzzer(referee, f"{seed} {number}" if number else str(seed), deadline, tell)
        found = next(self._violations(fuzzer), None)
        return JobResult([CheckedGame(violation=found)], campaign=fuzzer.campaign(is_clean=not found))

    def _violations(self, fuzzer: "_Fuzzer") -> Iterator[NodeViolation]:
        if self.compiles:
            yield from fuzzer.compiled(self._budget(1))
        if fuzzer.needs_python:
            budget = self._budget(_SLOWDOWN)
            yield from fuzzer.in_python(budget._replace(games=budget.games - fuzzer.games * self.is_exact))


def fuzzed_violations(space: FileSpace, rules: Rules) -> list[NodeViolation]:
    """Those of a default run."""
    referee = Referee(cast(SomeSpace, space), rules)
    results = [job(referee, 0, tell_nothing) for job in FileFuzz(None).campaigns(inf, 1)]
    return [game.violation for result in results for game in result.games if game.violation]


def fuzzed_games(space: FileSpace, rules: Rules, seed: int) -> list[Position]:
    """The ends of the games that a short run keeps. A game stops before any crash, which `check` reports."""
    fuzzer = _Fuzzer(Referee(cast(SomeSpace, space), rules), str(seed), inf, tell_nothing)
    for _ in FileFuzz(_FOR_CASES)._violations(fuzzer):
        pass
    ends, steps = list[Position](), 0
    for line in fuzzer.corpus():
        if (steps := steps + len(line)) > _STEPS_FOR_CASES and ends:
            break
        end = None
        with suppress(GameFault, UnknownStep):
            at = Position(space.definition, rules, cast(Order, line[0]), watched=False)
            for choice in line[1:]:
                step, end = step_of(at, choice), at
                at = at.after(step)
            end = at if at.steps or at.winners is not None else end
        ends += filter(None, [end])
    return ends


def _lines_of(function: object) -> Iterator[SourceLine]:
    if isinstance(code := getattr(function, "__code__", function), CodeType):
        yield from ((code.co_filename, line) for _, _, line in code.co_lines() if line)
        for inner in code.co_consts:
            yield from _lines_of(inner)


class _CompiledTarget:
    """With `has_extras`, it asks for the views and the measures too."""

    def __init__(self, definition: Definition, rules: Rules, has_extras: bool) -> None:
        asked = tuple(measures.labels_of(definition, rules)) if has_extras else ()
        self.extras = [*asked, *["view"] * (has_extras and "view" in definition.functions)]
        self._rules, self._terms = rules, (definition.most_moves, definition.may_repeat, asked)
        self.runner = NativeRunner(definition, rules, [vary], functions=self.extras, has_probes=True)
        self.noted = self.runner.noted

    def vary(self, seed: str, batch: int, parent: Script | None, feature: int, games: int) -> Batch:
        return self.runner.run(vary, self._rules, seed, batch, parent, feature, games, self._terms)

    def equalled(self) -> Sequence[int]:
        return self.runner.program.equalled() if self.runner.program else ()

    def take_records(self) -> tuple[list[int], bool]:
        assert self.runner.program
        return self.runner.program.take_records()

    def plays(self) -> bool:
        """Whether play compiles, as it may though a view or a measure does not."""
        with suppress(Fallback):
            for number in range(_MOST_SUSPECTS):
                self.runner.run(random_end, self._rules, number, self._terms[0])
            return True
        return False


class _Fuzzer:
    """One campaign. Python replays each game that reaches a new branch or may have a violation."""

    def __init__(self, referee: Referee, seed: str, deadline: float, tell: Tell) -> None:
        self._definition, self._rules = cast(FileSpace, referee.space).definition, cast(Rules, referee.rules)
        self._referee, self._seed, self._deadline, self._tell = referee, seed, deadline, tell
        self.games = self._games_in_python = self._suspects = 0
        self.needs_python = True  # compiled code has not done all the work
        self._replayed: list[Sequence[Choice]] = []
        self._records: dict[int, Sequence[Choice]] = {}  # the line that holds each
        self._law_fallbacks = Counter[str]()
        self._remark: str | None = None
        self._compiled: _CompiledTarget | None = None
        self._python: PythonTarget | None = None

    @property
    def _laws_left_out(self) -> list[str]:
        return [name for name, times in self._law_fallbacks.items() if times >= _MOST_LAW_FALLBACKS]

    def corpus(self) -> list[Sequence[Choice]]:
        """The games that first reached a branch, and then those that hold a record."""
        return list(dict.fromkeys(map(tuple, [*self._replayed, *self._records.values()])))

    def compiled(self, budget: _FuzzBudget) -> Iterator[NodeViolation]:
        self._compiled = target = _CompiledTarget(self._definition, self._rules, has_extras=True)
        if target.runner.program:
            yield from self._violations(target, budget, self._deadline)
        self._remark = target.runner.remark
        self.needs_python = (
            not target.runner.program or target.runner.is_discredited or self._suspects == _MOST_SUSPECTS
        )
        if self.needs_python and target.extras and target.plays():
            target = _CompiledTarget(self._definition, self._rules, has_extras=False)
            if target.runner.program:
                target.runner.program.leave_out_laws(self._laws_left_out)
                halfway = (time() + self._deadline) / 2
                yield from self._violations(target, budget._replace(games=budget.games - self.games), halfway)

    def in_python(self, budget: _FuzzBudget) -> Iterator[NodeViolation]:
        yield from self._violations(self._python_target(), budget, self._deadline)

    def _python_target(self) -> PythonTarget:
        if not self._python:
            self._python = PythonTarget(self._definition, self._rules)
            for line in self._replayed:
                self._python.cover(line)
        return self._python

    def campaign(self, is_clean: bool) -> Campaign:
        definition, program = self._definition, self._compiled and self._compiled.runner.program
        laws, lines = definition.laws | definition.step_laws, list[Sequence[SourceLine]]([(), ()])
        if is_clean and self.games:
            # After a fallback, Python may have reached what compiled code did not.
            lines = list((program if program and not self._remark else self._python_target()).unreached())
        # A law that holds never reaches its `return False`.
        of_laws = {line for name in laws.values() for line in _lines_of(definition.functions[name])}
        wholly, partly = ([(file, at) for file, at in each if (file, at) not in of_laws] for each in lines)
        return Campaign(
            file=definition.file,
            games=self.games,
            games_in_python=self._games_in_python,
            replays=len(self._replayed),
            remark=self._remark,
            laws_left_out=[law for law, name in laws.items() if name in self._laws_left_out],
            is_cut_short=self._suspects == _MOST_SUSPECTS,
            unreached=wholly,
            partly_reached=partly,
        )

    def _violations(
        self, target: _CompiledTarget | PythonTarget, budget: _FuzzBudget, deadline: float
    ) -> Iterator[NodeViolation]:
        holders, tries, self._suspects = dict[int, Script](), Counter[int](), 0
        batch = endless = games = moves = branches = 0
        runner = target.runner if isinstance(target, _CompiledTarget) else None
        size = _BATCH if runner else _BATCH_IN_PYTHON
        while games < budget.games and moves < _MOVES_A_GAME * budget.games and branches < budget.branches:
            if self._suspects == _MOST_SUSPECTS or (runner and runner.is_discredited) or time() >= deadline:
                return
            self._tell(f"fuzzing: {self.games:,} games")
            # The record that is equalled least is the likeliest to have more behind it.
            equalled, batch = target.equalled(), batch + 1
            chosen = min(holders, key=lambda feature: equalled[feature] + tries[feature], default=0)
            parent = holders.get(chosen) if batch % 10 else None
            tries[chosen] += size // 2 if parent else 0
            try:
                played, made, taken, found, parent = target.vary(
                    self._seed, batch, parent, chosen, int(min(size, budget.games - games))
                )
            except Fallback:
                # Compiled code did not finish this game, so it does not count.
                played, made, taken, found, parent, is_replayed = int(not runner), 0, 0, None, None, True
                self._note_fallback(runner)
            else:
                is_replayed = False
            games, moves, branches = games + played, moves + made, branches + taken
            self.games += played
            self._games_in_python += 0 if runner else played
            if parent:
                holders[chosen] = parent
            if found:
                beaten, is_new_branch = target.take_records()
                self._records |= dict.fromkeys(beaten, target.noted())
                for feature in beaten:
                    holders[feature], tries[feature] = found, 0
                endless += (is_endless := len(found.steps) == self._definition.most_moves)
                # If compiled code leaves a law out, Python checks it in each game that sets a record.
                lacks_laws = bool(runner and self._laws_left_out)
                is_replayed = is_new_branch or lacks_laws or (is_endless and endless <= _MOST_ENDLESS)
            if is_replayed:
                yield from self._replay(target.noted())

    def _note_fallback(self, runner: NativeRunner | None) -> None:
        if runner and runner.program and (law := runner.program.running_law()):
            self._law_fallbacks[law] += 1
            runner.program.leave_out_laws(self._laws_left_out)
        else:
            self._suspects += 1

    def _replay(self, line: Sequence[Choice]) -> Iterator[NodeViolation]:
        if not line:
            return
        self._replayed.append(line)
        at = self._referee.begin(self._referee.space.start(self._rules, cast(Order, line[0])))
        with suppress(UnknownStep):  # after a mismatch, which ends compiled fuzzing
            for choice in line[1:]:
                if isinstance(at, Node) and not at.is_abandoned:
                    at = self._referee.advance(at, step_of(at, choice))
        if not isinstance(at, Node) and not at.is_undecided:
            yield at
