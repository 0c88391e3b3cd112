"""Where a house rule makes a difference."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from enum import IntEnum
from random import Random

from cardproof.core.game import SomeGame
from cardproof_spec.errors import Ambiguous, BadInput, IllegalMove
from cardproof_spec.switches import read_rules, write_rules


class Extent(IntEnum):
    """How much of a move is compared."""

    LEGALITY = 1
    READING = 2
    OUTCOME = 3


@dataclass(frozen=True)
class Twins:
    """The game with and without the house rule. They share no classes, so values cross over as text."""

    house: SomeGame
    usual: SomeGame
    usual_late: Callable[[object, Random], object]

    def late_text(self, rules: object, rng: Random) -> str:
        """Drawn in the usual game, since the generators count on its combinations."""
        plain = read_rules(write_rules(rules), self.usual.rules())
        return self.usual.spec.write_state(self.usual_late(plain, rng))

    def read(self, text: str) -> object | None:
        """None if the house rule allows no such position."""
        with suppress(BadInput):
            return self.house.spec.read_state(text)
        return None

    def twin(self, state: object) -> object | None:
        """The same position under the usual rules, if they allow it."""
        with suppress(BadInput):
            return self.usual.spec.read_state(self.house.spec.write_state(state))
        return None

    def disputed(self, state: object, twin: object, seat: int) -> list[str]:
        """The seat's moves that only one of the two lists."""
        house, usual = (
            set(map(game.spec.write_move, game.spec.legal_moves(each, seat)))
            for game, each in ((self.house, state), (self.usual, twin))
        )
        return sorted(house ^ usual)

    def differ_on(self, state: object, twin: object, move: object, extent: Extent = Extent.OUTCOME) -> bool:
        text = self.house.spec.write_move(move)
        return _effects(self.house, state, text)[:extent] != _effects(self.usual, twin, text)[:extent]


def _effects(game: SomeGame, state: object, text: str) -> tuple[object, ...]:
    """An item for each `Extent`, as far as the move gets."""
    spec = game.spec
    try:
        after = spec.apply(state, move := spec.read_move(text, state))
    except IllegalMove:
        return (False,)
    except Ambiguous as error:
        return True, error.readings
    return True, game.rulings.describe_play(state, move), (spec.write_state(after), spec.outcome(after))
