"""The seats of a study that have a `Player`, and what the study says of them."""

from collections.abc import Hashable, Mapping, Sequence
from threading import local

from cardproof.core.players import PlayerFactory
from cardproof.core.policy import Lineup, Policy
from cardproof.core.seating import Seating
from cardproof.tools.study.sides import Side, notes_in

SomeLineup = Lineup[object, object]
SomeSeating = Seating[object, object, object]

_SLOW_DEALS, _FEWEST_DEALS = 100, 20  # by default, where a move may take a tenth of a second
_PIECE = 10  # deals
_PIECES = 1000  # of a study with slow players, if that keeps them below `_PIECE`
_NAME, _REMARK = "player: ", "player's remark: "  # a worker returns only counts, so these go in counts' names
PLAYER_NOTES = _NAME, _REMARK
_MOST_KEPT = 40  # two policies under each value of the longest sweep

_made = local()  # a thread makes each factory once for all its pieces of a study


def _factory(side: Side, policy: Policy[object, object], compiles: bool, seed: int) -> PlayerFactory[object]:
    """A space is unpickled anew for each piece, so it is known by its name and its code."""
    kept: dict[Hashable, PlayerFactory[object]] = vars(_made).setdefault("factories", {})
    key = side.space.game.name, side.space.digest, side.text, policy, compiles, seed
    if key not in kept:
        assert policy.players
        if len(kept) == _MOST_KEPT:
            del kept[next(iter(kept))]
        kept[key] = policy.players(side.space, side.rules, compiles)
    return kept[key]


class SideSeats:
    """The players of one side. Make it in the worker."""

    def __init__(self, side: Side, lineup: SomeLineup, compiles: bool, seed: int) -> None:
        self._spec, self._lineup = side.space.game.spec, lineup
        seats = side.space.seats(side.rules) if lineup.has_players else ()
        self._factories = {
            seat: _factory(side, lineup.of(seat), compiles, seed) for seat in seats if lineup.of(seat).players
        }

    def seating(self, key: int) -> SomeSeating | None:
        """For the deal with this key. None if no seat has a player."""
        return Seating(self._spec, self._factories, key) if self._factories else None

    def notes(self) -> set[str]:
        """Names of counts, for `names_in` and `remarks_in`."""
        found = {f"{_REMARK}{each}" for factory in self._factories.values() for each in factory.remarks}
        names = ((self._lineup.of(seat).name, each.name) for seat, each in self._factories.items())
        return found | {f"{_NAME}{typed}\n{full}" for typed, full in names if typed != full}


def names_in(counts: Mapping[str, int]) -> dict[str, str]:
    """Each policy's name with the budget that it played with, which may differ between the sides."""
    found: dict[str, str] = {}
    for typed, _, full in (each.partition("\n") for each in notes_in(_NAME, counts)):
        found[typed] = f"{found[typed]} or {full}" if typed in found else full
    return found


def remarks_in(counts: Mapping[str, int]) -> list[str]:
    return notes_in(_REMARK, counts)


def identity_of_players(lineups: Sequence[SomeLineup]) -> dict[str, object]:
    """For a checkpoint."""
    codes = {each.name: each.code for lineup in lineups for each in lineup.policies if each.players}
    return {"policy code": dict(sorted(codes.items()))} if codes else {}


def paced(lineup: SomeLineup, deals: int | None, usual: int, rounds: int = 1) -> tuple[int, int]:
    """The number of deals and the size of a piece, where some seat has a player."""
    if not any(each.is_slow for each in lineup.policies):
        return deals or usual, max(1, _PIECE // rounds)
    deals = deals or max(_FEWEST_DEALS, _SLOW_DEALS // rounds)
    return deals, min(max(1, deals // (_PIECES * rounds)), _PIECE)
