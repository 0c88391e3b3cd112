"""What each seat knows."""

from cardproof_spec.tower_siege.game import outcome, seats
from cardproof_spec.tower_siege.state import State
from cardproof_spec.zones import View, Zone, glimpses


def zones(state: State) -> list[Zone]:
    """Lines, discards and guard lie face up. A hand is known to its holder, and the pile to nobody."""
    everyone = seats(state)
    return [
        *(Zone(f"hand {seat}", tuple(sorted(hand)), {seat}) for seat, hand in enumerate(state.hands)),
        *(Zone(f"line {index}", line, everyone) for index, line in enumerate(state.lines)),
        Zone("pile", state.pile, ()),
        Zone("discards", tuple(sorted(state.discards)), everyone),
        Zone("guard", (state.guard,) if state.guard else (), everyone),
    ]


def view(state: State, seat: int) -> View:
    """A seat knows its own hand and what is public."""
    public = ("rules", "turn", "chores", "starter", "next_line", "revealer", "attacked", "head_fell")
    facts = {name: getattr(state, name) for name in public} | {"outcome": outcome(state)}
    return View(glimpses(zones(state), seat), facts)
