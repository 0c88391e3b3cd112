"""What each seat held and did in one game."""

from cardproof.base.text import count
from cardproof.search.space import SomeSpace
from cardproof_spec.text import tidy

HELD, PLAYED, KIND = "held", "played", "move"
Feature = tuple[str, str]  # one of those, and a card or a kind of move


class SeatTraces:
    def __init__(self, space: SomeSpace, seats: int) -> None:
        self._space, self._spec = space, space.game.spec
        self.by_seat: list[set[Feature]] = [set() for _ in range(seats)]
        self._latest: object = None

    def see(self, state: object) -> None:
        self._latest = state
        for zone in self._spec.zones(state):
            field, _, entry = zone.place.rpartition(" ")
            if tidy(field) in ("hand", "hands") and entry.isdecimal() and int(entry) < len(self.by_seat):
                holder = int(entry)
            elif len(self.by_seat) == 1 and tidy(zone.place) == "hand":
                holder = 0
            elif len(zone.seen_by) == 1 < len(self.by_seat):
                [holder] = zone.seen_by
            else:
                continue
            self.by_seat[holder].update([(HELD, card.name) for card in zone.cards])

    def step(self, before: object, move: object, after: object) -> bool:
        """It has the form of a tally, which counts nothing."""
        if before is not self._latest:
            self.see(before)
        if (seat := self._spec.seat_of(move)) is not None:
            names = [card.name for card in self._space.cards_of(move)]
            word = self._spec.write_move(move).split()[1].rstrip(":")  # after the seat
            kind = count(len(names), "card") if word in names else word
            self.by_seat[seat].update([(KIND, kind), *((PLAYED, name) for name in names)])
        self.see(after)
        return False
