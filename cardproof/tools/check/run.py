"""A whole run of `check`: random games, players who stall, the fuzzer, and then shrinking."""

from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, field
from functools import partial
from itertools import count as count_from
from itertools import takewhile
from math import inf
from time import time

from cardproof.base.text import count
from cardproof.core.node import Node
from cardproof.core.records import Record
from cardproof.search.space import NoLongerLegal, Reveal, SomeSpace
from cardproof.tools.check import jobs
from cardproof.tools.check.campaigns import Campaign, fuzzing_report
from cardproof.tools.check.jobs import CheckJob, CheckSetup, Fuzz, Tell
from cardproof.tools.check.records import replay
from cardproof.tools.check.referee import NodeViolation
from cardproof.tools.check.shrinker import shrink
from cardproof.workers import Workers

GAMES = 100  # by default
_MOST_VIOLATIONS = 5
_IN_A_JOB = 10  # games
# With a time limit, the shares of it by which random games and stalling stop: with a fuzzer, and without.
_SHARES, _SHARES_ALONE = (0.45, 0.5), (0.9, 1.0)


@dataclass
class CheckResult:
    violations: list[NodeViolation] = field(default_factory=list)
    fields: dict[str, object] = field(default_factory=dict)  # for --json
    sentences: list[str] = field(default_factory=list)
    remark: str | None = None  # why compiled code fell back
    reveals: Sequence[Reveal] = ()


def _blocks(games: int, deadline: float) -> Iterator[range]:
    """The numbers of the games in each job. A deadline replaces `games`."""
    if deadline == inf:
        return (range(first, min(first + _IN_A_JOB, games)) for first in range(0, games, _IN_A_JOB))
    firsts = takewhile(lambda first: not first or time() < deadline, count_from(0, _IN_A_JOB))
    return (range(first, first + _IN_A_JOB) for first in firsts)


def _jobs(games: int, fuzz: Fuzz | None, seconds: float | None, processes: int) -> Iterator[CheckJob]:
    shares = *(_SHARES if fuzz else _SHARES_ALONE), 1
    playing, stalling, end = [inf if seconds is None else time() + share * seconds for share in shares]
    yield from (partial(jobs.random_games, each, playing) for each in _blocks(games, playing))
    yield from (partial(jobs.stalling, each, stalling) for each in _blocks(-(-games // 4), stalling))
    yield from fuzz.campaigns(end, processes) if fuzz else ()


class _Findings:
    """Adds up the jobs' results. They come in order, so the processes that ran them make no difference."""

    def __init__(self, games: int) -> None:
        self._games, self.is_done = games, False
        self.played = self.positions = self.cut_off = self.stalled = 0
        self.violations, self.reveals = dict[object, NodeViolation](), dict[str, Reveal]()
        self.campaigns: list[Campaign] = []
        self.notes: dict[str, object] = {}

    def add(self, result: jobs.JobResult) -> None:
        if self.violations and not result.is_random:
            self.is_done = True
            return
        for reveal in result.reveals:
            known = self.reveals.setdefault(reveal.field, reveal)
            if not known.is_declared and reveal.games[0].depth < known.games[0].depth:
                self.reveals[reveal.field] = reveal
        jobs.add_notes(self.notes, result.notes)
        self.stalled += result.stalled
        self.campaigns += filter(None, [result.campaign])
        for positions, cut_off, violation in result.games:
            if result.is_random:
                self.played += 1
                self.positions, self.cut_off = self.positions + positions, self.cut_off + cut_off
            if violation:
                self.violations.setdefault(violation.kind, violation)
                # Each further undecided game would take long.
                if len(self.violations) == _MOST_VIOLATIONS or violation.is_undecided or not result.is_random:
                    self.is_done = True
                    return
        self.is_done = bool(self.violations) and self.played >= self._games


def check_game(
    space: SomeSpace,
    rules: object,
    games: int | None,
    seed: int,
    start: Node | None = None,
    fuzz: Fuzz | None = None,
    tell: Tell = jobs.tell_nothing,
    workers: Workers | None = None,
    seconds: float | None = None,
) -> CheckResult:
    """With a `start`, all games begin there. With `seconds`, `games` applies only once one has failed."""
    games = games or (fuzz.random_games(space, rules, GAMES) if fuzz else GAMES)
    setup, found, workers = CheckSetup(space, rules, start, seed), _Findings(games), workers or Workers()
    has_checked_start = bool(start)
    with closing(setup.results(_jobs(games, fuzz, seconds, workers.jobs), workers, tell)) as results:
        for result in results:
            found.add(result)
            if found.is_done:
                break
            if not (has_checked_start or found.violations) and found.positions == found.played:
                has_checked_start = True
                space.check_start(rules)
            total = "" if seconds else f" of {games:,}"
            tell(f"{found.played:,}{total} games" if result.is_random else "stalling and fuzzing")
    tell("shrinking")
    observer = space.observer()
    vars(observer).update(found.notes)
    violations = [shrink(space, rules, each, start) for each in found.violations.values()]
    report = _report(found, violations, seed, seconds, has_fuzzer=bool(fuzz))
    own_fields, own_sentences = observer.report(bool(violations))
    report.fields |= own_fields
    report.sentences += [*own_sentences, *_last_sentences(found)]
    return report


def _report(
    found: _Findings, violations: list[NodeViolation], seed: int, seconds: float | None, has_fuzzer: bool
) -> CheckResult:
    decided = sum(not each.is_undecided for each in violations)
    verdict = (
        f"Found {count(decided, 'violation')}"
        if decided
        else "Undecided"
        if violations
        else "Found no violation"
    )
    fuzzed = sum(each.games for each in found.campaigns)
    more = f", and in {fuzzed:,} more by fuzzing" if fuzzed else ""
    work = f"{count(found.played, 'game')} ({count(found.positions, 'position')}, seed {seed}){more}"
    fields, sentences, remark = fuzzing_report(found.campaigns, is_clean=not violations)
    if seconds and not violations:
        unfuzzed = " No time was left for fuzzing." * (has_fuzzer and not fuzzed)
        sentences.insert(0, f"The run stopped at its time limit of {seconds:g} s.{unfuzzed}")
    fields = {"seed": seed, "games": found.played, "positions": found.positions, **fields}
    fields |= {"cut_off": found.cut_off, "stalled": found.stalled, "time": seconds}
    reveals = [found.reveals[name] for name in sorted(found.reveals)]
    return CheckResult(violations, fields, [f"{verdict} in {work}.", *sentences], remark, reveals)


def _last_sentences(found: _Findings) -> Iterator[str]:
    if undeclared := sorted(name for name, each in found.reveals.items() if not each.is_declared):
        yield (
            f"Public fields that depend on hidden cards: {', '.join(undeclared)}. List the intended ones in "
            "REVEALS = [...], and any other becomes a violation."
        )
    if found.cut_off:
        yield f"Play need not end in this game, so {count(found.cut_off, 'game')} stopped early."


def check_record(space: SomeSpace, record: Record) -> CheckResult:
    try:
        end = replay(space, record)
    except NoLongerLegal as refusal:
        return CheckResult([], {"stopped": str(refusal)}, [f"Found no violation, but {refusal}."])
    if not isinstance(end, Node):
        return CheckResult([end], {"stopped": None}, ["The saved game still fails."])
    moves = count(end.depth, "move")
    return CheckResult([], {"stopped": None}, [f"Found no violation in the saved game's {moves}."])
