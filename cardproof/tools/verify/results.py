"""The results of each part of a run, and their summary."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

from cardproof.core.game import SomeGame
from cardproof.core.lockstep import Hits
from cardproof.core.records import Record, RecordedFault


@dataclass(frozen=True)
class Checked:
    """The result of one job, or of several jobs of one part."""

    jobs: int = 0
    amount: int = 0  # in the part's unit
    hits: Hits = field(default_factory=Hits)
    seconds: float = 0
    fault: RecordedFault | None = None
    record: Record | None = None  # where the fault has a position
    replays: bool = False  # the record fails by itself, without the check that found it

    def __add__(self, later: "Checked") -> "Checked":
        return replace(
            later,
            jobs=self.jobs + later.jobs,
            amount=self.amount + later.amount,
            hits=self.hits + later.hits,
            seconds=self.seconds + later.seconds,
        )


@dataclass
class PartResult:
    """The result of a property or a check."""

    game: str
    name: str
    claim: str
    unit: str
    whole: int | None = None  # the number of jobs that exhaust it, if that is possible
    lacks: str | None = None  # why it cannot run here
    is_property: bool = False
    checked: Checked = field(default_factory=Checked)

    @property
    def method(self) -> str:
        if self.checked.fault:
            return "failed"
        return (
            "exhausted" if self.checked.jobs == self.whole else "sampled" if self.checked.jobs else "not run"
        )


@dataclass
class Verification:
    games: Sequence[SomeGame]
    results: list[PartResult] = field(default_factory=list)

    @property
    def positions(self) -> int:
        return sum(result.checked.hits.positions for result in self.results)

    def hits_of(self, game: SomeGame) -> Iterator[tuple[str, int]]:
        game_hits = [result.checked.hits for result in self.results if result.game == game.name]
        return ((rule, sum(hits.rules[rule] for hits in game_hits)) for rule in game.spec.Rule)

    @property
    def rule_hits(self) -> dict[str, int]:
        return {f"{game.name}.{rule}": hits for game in self.games for rule, hits in self.hits_of(game)}

    @property
    def never_hit(self) -> list[str]:
        return [rule for rule, hits in self.rule_hits.items() if not hits]

    @property
    def unfinished(self) -> list[str]:
        """The parts that could be exhausted, and were not."""
        return [each.name for each in self.results if each.whole and each.method in ("sampled", "not run")]

    @property
    def faults(self) -> list[list[PartResult]]:
        """Parts that blame the same rule or fail the same check count as one fault. The simplest is first."""
        alike: dict[tuple[str, str], list[PartResult]] = {}
        for result in self.results:
            if fault := result.checked.fault:
                alike.setdefault((result.game, fault.rule or fault.check), []).append(result)
        return [sorted(results, key=_size) for results in alike.values()]


def _size(result: PartResult) -> tuple[bool, int, int]:
    record = result.checked.record
    return (False, len(record.moves), len(" ".join(record.position).split())) if record else (True, 0, 0)
