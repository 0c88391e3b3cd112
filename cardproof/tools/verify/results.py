"""What the properties showed, one by one and added up."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from cardproof.core.game import SomeGame
from cardproof.core.lockstep import Hits
from cardproof.core.records import Record


@dataclass(frozen=True)
class PropertyResult:
    game: str
    name: str
    claim: str
    hits: Hits
    seconds: float
    failure: Record | None


@dataclass
class Verification:
    games: Sequence[SomeGame]
    results: list[PropertyResult] = field(default_factory=list)

    @property
    def positions(self) -> int:
        return sum(result.hits.positions for result in self.results)

    def hits_of(self, game: SomeGame) -> Iterator[tuple[str, int]]:
        own = [result.hits for result in self.results if result.game == game.name]
        return ((rule, sum(hits.rules[rule] for hits in own)) for rule in game.spec.Rule)

    @property
    def rule_hits(self) -> dict[str, int]:
        return {f"{game.name}.{rule}": hits for game in self.games for rule, hits in self.hits_of(game)}

    @property
    def never_hit(self) -> list[str]:
        return [rule for rule, hits in self.rule_hits.items() if not hits]
