"""Finding the positions and moves on which a house rule and the usual rules differ."""

from contextlib import suppress
from dataclasses import dataclass
from enum import IntEnum
from random import Random

from cardproof.base.values import fields_of
from cardproof.loaders.builtin.space import SomeSpecSpace
from cardproof.loaders.house.spec import SomeSpec
from cardproof_spec.errors import Ambiguous, BadInput, IllegalMove


class Extent(IntEnum):
    """How much of a move is compared."""

    LEGALITY = 1
    READING = 2
    OUTCOME = 3


@dataclass(frozen=True)
class GamePair:
    """A game with and without its house rule.

    A position is converted by writing and parsing it, because the two may disagree on whether it is valid
    and on which combination lies on the table. Moves need no conversion.
    """

    house: SomeSpec
    usual: SomeSpecSpace

    def late_text(self, rules: object, rng: Random) -> str:
        """A mid-play position. It is generated under the usual rules, which the generators rely on."""
        plain = type(self.usual.game.rules())(**fields_of(rules))
        return self.house.write_state(self.usual.late(plain, rng))

    def read(self, text: str) -> object | None:
        """None if the house rule does not allow the position."""
        with suppress(BadInput):
            return self.house.read_state(text)
        return None

    def twin(self, state: object) -> object | None:
        """The same position under the usual rules, or None if they do not allow it."""
        with suppress(BadInput):
            return self.usual.game.spec.read_state(self.house.write_state(state))
        return None

    def disputed(self, state: object, twin: object, seat: int) -> list[object]:
        """The seat's moves that are legal in only one of the two positions."""
        house, usual = (set(self.house.legal_moves(each, seat)) for each in (state, twin))
        return sorted(house ^ usual, key=self.house.write_move)

    def differ_on(self, state: object, twin: object, move: object, extent: Extent = Extent.OUTCOME) -> bool:
        return self._effects(state, move)[:extent] != self._effects(twin, move)[:extent]

    def _effects(self, state: object, move: object) -> tuple[object, ...]:
        """One item for each `Extent`, or fewer if the move is illegal or ambiguous."""
        spec, rulings = self.house, self.usual.game.rulings
        try:
            after = spec.apply(state, move)
        except IllegalMove:
            return (False,)
        except Ambiguous as error:
            return True, error.readings
        return True, rulings.describe_play(state, move), (spec.write_state(after), spec.outcome(after))
