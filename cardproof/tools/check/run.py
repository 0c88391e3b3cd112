"""A whole run of `check`: random games, players who stall, the fuzzer, and then shrinking."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from random import Random
from typing import Protocol

from cardproof.base.text import count
from cardproof.core.node import Node
from cardproof.core.records import Record
from cardproof.search.space import NoLongerLegal, Reveal, SomeSpace
from cardproof.tools.check.records import replay
from cardproof.tools.check.referee import NodeViolation, Referee
from cardproof.tools.check.shrinker import shrink
from cardproof.tools.check.stallers import stalled_games

_MOST_VIOLATIONS = 5


@dataclass
class CheckResult:
    violations: list[NodeViolation] = field(default_factory=list)
    fields: dict[str, object] = field(default_factory=dict)  # for --json
    sentences: list[str] = field(default_factory=list)
    remark: str | None = None  # why compiled code fell back
    fuzzed: int = 0  # games
    reveals: Sequence[Reveal] = ()


class Fuzz(Protocol):
    def __call__(self, referee: Referee, seed: int, tell: Callable[[str], None]) -> CheckResult: ...


def check_game(
    space: SomeSpace,
    rules: object,
    games: int,
    seed: int,
    start: Node | None = None,
    fuzz: Fuzz | None = None,
    tell: Callable[[str], None] = lambda text: None,
) -> CheckResult:
    """With a `start`, all games begin there."""
    observer, played = space.observer(), 0
    referee, found = Referee(space, rules, start, observer), dict[object, NodeViolation]()
    for played in range(1, games + 1):
        tell(f"{played:,} of {games:,} games")
        if violation := referee.play(Random(f"{seed} {played - 1}")):
            found.setdefault(violation.kind, violation)
            if len(found) == _MOST_VIOLATIONS or violation.is_undecided:  # each such game would take long
                break
    positions, cut_off, fuzzing = referee.positions, referee.cut_off, CheckResult()
    if positions == played and not (found or start):
        space.check_start(rules)
    violations = [*found.values()] or [*stalled_games(referee, start, -(-games // 4), seed)]
    if fuzz and not violations:
        violations = (fuzzing := fuzz(referee, seed, tell)).violations
    tell("shrinking")
    violations = [shrink(space, rules, each, start) for each in violations]

    decided = sum(not each.is_undecided for each in violations)
    verdict = (
        f"Found {count(decided, 'violation')}"
        if decided
        else "Undecided"
        if violations
        else "Found no violation"
    )
    more = f", and in {fuzzing.fuzzed:,} more by fuzzing" if fuzzing.fuzzed else ""
    sentences = [f"{verdict} in {count(played, 'game')} ({count(positions, 'position')}, seed {seed}){more}."]
    own_fields, own_sentences = observer.report(bool(violations))
    sentences += [*fuzzing.sentences, *own_sentences]
    if cut_off:
        sentences.append(f"Play need not end in this game, so {count(cut_off, 'game')} stopped early.")
    fields: dict[str, object] = {"seed": seed, "games": played, "positions": positions, "cut_off": cut_off}
    fields |= {"hunted": fuzzing.fuzzed, "unreached": None, "partly_reached": None, "laws_not_compiled": []}
    fields |= fuzzing.fields | own_fields
    return CheckResult(violations, fields, sentences, fuzzing.remark, reveals=observer.reveals())


def check_record(space: SomeSpace, record: Record) -> CheckResult:
    try:
        end = replay(space, record)
    except NoLongerLegal as refusal:
        return CheckResult([], {"stopped": str(refusal)}, [f"Found no violation, but {refusal}."])
    if not isinstance(end, Node):
        return CheckResult([end], {"stopped": None}, ["The saved game still fails."])
    moves = count(end.depth, "move")
    return CheckResult([], {"stopped": None}, [f"Found no violation in the saved game's {moves}."])
