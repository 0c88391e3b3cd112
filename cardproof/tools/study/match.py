"""How the deals of a study of wins are played. Each kind of game has its own `Match`."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, Protocol

from cardproof.tools.study.pairs import Measures
from cardproof.tools.study.ranges import Range
from cardproof.tools.study.sides import Side


class MatchOptions(NamedTuple):
    policies: Sequence[str] = ()
    deals: int | None = None
    whole_games: bool = False
    most_moves: int | None = None


@dataclass(frozen=True)
class PlayedDeal:
    wins: Measures | None  # 1 or 0 for each outcome; None if the game was cut off
    totals: Measures | None  # moves, points and the like; None if this game is left out of them
    measures: Mapping[str, float] = field(default_factory=dict)  # the user's own, by row
    moves: Sequence[str] = ()
    blind: int = 0  # choices at which the Monte Carlo player could play no redeal
    remark: str | None = None  # why compiled code fell back


@dataclass(frozen=True, kw_only=True)
class MatchTerms:
    """What a study knows of its match."""

    game: str
    identity: Mapping[str, object]  # all that the counts depend on, for a checkpoint
    task: str
    deals: int
    piece_size: int
    policy: str | None  # None for the random play of a user's game
    caveat: str = ""
    unit: str = "game"
    most_moves: int
    # For each side, the outcomes: who wins, then perhaps "shared", and last that nobody does.
    outcomes: Sequence[Sequence[str]]
    totals: Mapping[str, tuple[int, int]]  # the least and the most that each can be
    counts_cut_off: bool = False  # the totals include games that were cut off
    compares_moves: bool = False
    measures: Mapping[str, Range | None] = field(default_factory=dict)  # by label, with any declared range


class Match(Protocol):
    """It pickles."""

    @property
    def terms(self) -> MatchTerms: ...

    def dealer(self, compiles: bool) -> Callable[[int, int], Sequence[PlayedDeal]]:
        """Plays the deal of a seed and a number on each side."""


MakeMatch = Callable[[Sequence[Side], MatchOptions], Match]
