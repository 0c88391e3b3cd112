"""The SeatTree of a compiled game. It behaves as `loaders/file/seat_tree.py` does."""

from collections.abc import Mapping, Sequence

from cardproof.core.tree import CHANCE
from cardproof.jit.classes import attribute_names
from cardproof.jit.runtime import memory
from cardproof.jit.stdlib.intrinsics import Value
from cardproof.loaders.file.definition import SCORES, Definition
from cardproof.native.runtime import games
from cardproof.native.tree import NativeTree


def fact_names(kind: type, zones: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(name for name in attribute_names(kind) if name not in zones)


class NativeSeatTree(NativeTree):
    def __init__(self, definition: Definition, functions: Sequence[str]) -> None:
        super().__init__(definition, functions)
        own: Mapping[str, Value] = definition.functions
        self._view, self._zone_names = own["view"] if "view" in functions else None, tuple(definition.zones)
        self._has_scores = SCORES in functions

    def seats(self) -> Value:
        return games.the_players()

    def scores(self, state: Value, since: Value) -> Value:
        if not self._has_scores:
            return None
        found = self.queries.measure(SCORES, state)
        games.guard_result(len(found) == games.the_players())
        return [found[seat] or 0 for seat in range(games.the_players())]

    def actor(self, state: Value) -> Value:
        return CHANCE if self.winners(state) is not None or self.to_shuffle(state) else self.turn(state)

    def moves_of(self, state: Value, seat: int) -> Value:
        is_due = self.winners(state) is None and not self.to_shuffle(state) and self.turn(state) == seat
        return (self.moves(state) or self.stuck(state)) if is_due else ()

    def sight(self, state: Value, seat: int) -> Value:
        memory.begin_call()
        places: Value = []
        self._zones.gather_places(state, seat, places)
        if self._view is None:
            names = fact_names(type(state), self._zone_names)
            return places, {name: getattr(state, name) for name in names if hasattr(state, name)}
        shown: Value = games.drained(self._view(state, seat))
        if isinstance(shown, dict):
            return places, {str(name): item for name, item in shown.items()}
        return places, {"view": shown}

    def hand(self, state: Value, seat: int) -> Value:
        memory.begin_call()
        cards: Value = []
        self._zones.gather_hand(state, seat, cards)
        return cards

    def described(self, move: Value) -> Value:
        return games.described(move)
