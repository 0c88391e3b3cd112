"""What each seat knows."""

from cardproof_spec.teech.cards import PLAIN, WILD
from cardproof_spec.teech.state import SEATS, State
from cardproof_spec.zones import View, Zone, glimpses


def zones(state: State) -> list[Zone]:
    """Both players start with the same wild cards, so each can tell which the other has left."""
    found = [
        Zone("table", state.table.cards if state.table else (), SEATS),
        Zone("played", state.played, SEATS),
        Zone("aside", state.aside, (), kept_in=("aside",)),
    ]
    for seat, hand in enumerate(state.hands):
        for ranks, seen_by in ((PLAIN, (seat,)), (WILD, SEATS)):
            cards = tuple(card for card in hand if card in ranks)
            found.append(Zone(f"hand {seat}", cards, seen_by, kept_in=("hands", seat)))
    return found


def view(state: State, seat: int) -> View:
    """A seat knows its own hand and what is public. Nobody sees the six cards left over [deal]."""
    facts = {name: getattr(state, name) for name in ("rules", "scores", "dealer", "turn", "table")}
    return View(glimpses(zones(state), seat), facts)
