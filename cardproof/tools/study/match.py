"""How the deals of a study of wins are played. Each kind of game has its own `Match`."""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, NamedTuple, Protocol

from cardproof.core.policy import Lineup
from cardproof.tools.study.pairs import Measures
from cardproof.tools.study.ranges import Range
from cardproof.tools.study.sides import Side
from cardproof.tools.study.traces import Feature

if TYPE_CHECKING:  # NumPy is slow to load
    import numpy as np
    from numpy.typing import NDArray

# A count's name is a column, a group and a measure, as in "0 end seat 1 wins" or "change all moves".
COLUMNS = ("0", "1", "change")
WINS, TOTALS = "end", "all"

UNIT = 10**6  # a measure is counted in millionths, so that sums are exact
KIND_BITS, NUMBER, BOOL = 2, 1, 3  # an encoded value is its units and then its kind, or 0 if there is none


class MatchOptions(NamedTuple):
    policies: Sequence[str] = ()
    deals: int | None = None
    whole_games: bool = False
    most_moves: int | None = None
    traces: bool = False  # whether to note what each seat holds and does, which needs Python


@dataclass(frozen=True)
class PlayedDeal:
    wins: Measures | None  # 1 or 0 for each outcome; None if the game was cut off
    totals: Measures | None  # moves, points and the like; None if this game is left out of them
    moves: int = 0  # a digest of them


class NumberGroup(NamedTuple):
    """Numbers that a deal has either all of, or none of."""

    has: "NDArray[np.bool_]"
    numbers: Mapping[str, "NDArray[np.int64]"]


@dataclass(frozen=True)
class PlayedDeals:
    """A run of deals on one side."""

    wins: NumberGroup  # 1 or 0 for each outcome, unless the game was cut off
    totals: NumberGroup  # moves, points and the like
    measures: Mapping[str, "NDArray[np.int64]"] = field(default_factory=dict)  # the user's, encoded
    games: Sequence[PlayedDeal] = ()  # where the sides' moves are compared
    notes: Collection[str] = ()  # of the players, as `SideSeats` gives them
    traces: Sequence[Sequence[Collection[Feature]]] = ()  # by deal and seat, if they were asked for
    remark: str | None = None  # why compiled code fell back


@dataclass(frozen=True, kw_only=True)
class MatchTerms:
    """What a study knows of its match."""

    game: str
    identity: Mapping[str, object]  # all that the counts depend on, for a checkpoint
    task: str
    deals: int
    piece_size: int
    lineup: Lineup[object, object]
    names_policy: bool  # false for the random play of a user's game
    unit: str = "game"
    most_moves: int
    # For each side, the outcomes: who wins, then perhaps "shared", and last that nobody does.
    outcomes: Sequence[Sequence[str]]
    teams: Sequence[Sequence[int]]  # on side A, the seats of each outcome that names a winner
    declares_teams: bool  # if not, each of those is one seat
    scores: Sequence[str]  # each team's, by its name among the totals or the measures; or none
    totals: Mapping[str, tuple[int, int]]  # the least and the most that each can be
    counts_cut_off: bool = False  # the totals include games that were cut off
    compares_moves: bool = False
    measures: Mapping[str, Range | None] = field(default_factory=dict)  # by label, with any declared range
    meanings: Mapping[str, str] = field(default_factory=dict)  # of the game's own words


class Match(Protocol):
    """It pickles."""

    @property
    def terms(self) -> MatchTerms: ...

    def play(self, compiles: bool, seed: int, start: int, stop: int) -> Iterator[Sequence[PlayedDeals]]:
        """Plays the deals with these numbers. Yields them in runs, each as played on every side."""


MakeMatch = Callable[[Sequence[Side], MatchOptions], Match]
