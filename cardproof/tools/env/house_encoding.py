"""A house rule looks to a learner just as its built-in game does, so an agent can play both."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from cardproof.base.values import HoldsModules
from cardproof.search.space import SomeSpace
from cardproof.tools.env.encoding import Encoding
from cardproof_spec.errors import BadInput

if TYPE_CHECKING:
    from cardproof.tools.env.encoding import Floats


class HouseEncoding(HoldsModules):
    bounds = 0, 127, "int8"
    feature_names = None

    def __init__(self, space: SomeSpace, encoding: Encoding[object, object, object], rules: object) -> None:
        self._space, self._encoding, self.actions = space, encoding, encoding.actions(rules)
        self._numbers = {name: number for number, name in enumerate(self.actions)}
        spec = space.game.spec
        self.size = len(encoding.features(spec.view(spec.start(space.game.deal(rules, 0), rules), 0), 0))

    def spelled(self, moves: Sequence[object]) -> dict[tuple[int, ...], object]:
        found: dict[tuple[int, ...], object] = {}
        for move in moves:
            actions = tuple(self._numbers.get(name, -1) for name in self._encoding.spell(move))
            if -1 in actions or found.setdefault(actions, move) != move:
                spec = self._space.game.spec
                raise BadInput(
                    f"the actions of {spec.NAME} cannot tell '{spec.write_move(move)}' from other moves"
                )
        return found

    def observe(self, state: object, seat: int, seen: "Floats") -> None:
        seen[: self.size] = self._encoding.features(self._space.game.spec.view(state, seat), seat)

    def may_interrupt(self, state: object, actor: int) -> Sequence[int]:
        """A house rule may make a bomb of any cards."""
        return self._encoding.may_interrupt(self._space.game.spec.view(state, actor), smallest_bomb=1)

    def rewards(self, start: object, state: object) -> Sequence[float] | None:
        return self._encoding.rewards(lambda: start, state)
