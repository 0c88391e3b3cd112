"""What each seat knows."""

from cardproof_spec.tichu.opening import received
from cardproof_spec.tichu.state import SEATS, State
from cardproof_spec.zones import View, Zone, glimpses


def zones(state: State) -> list[Zone]:
    """Played cards are known to all. A card in a hand is known to its holder, and to whoever gave it."""
    found = [
        Zone("table", state.table.cards if state.table else (), SEATS),
        Zone("beneath", tuple(sorted(state.beneath)), SEATS),
    ]
    for seat, hand in enumerate(state.hands):
        gifts = {giver: card for giver, card in received(state, seat).items() if card in hand}
        found.append(Zone(f"hand {seat}", tuple(sorted(hand.difference(gifts.values()))), {seat}))
        found += [Zone(f"hand {seat}", (card,), {seat, giver}) for giver, card in gifts.items()]
        found.append(Zone(f"undealt {seat}", tuple(sorted(state.undealt[seat])), ()))
        found.append(Zone(f"tricks {seat}", tuple(sorted(state.tricks[seat])), SEATS))
    return found


def view(state: State, seat: int) -> View:
    """A seat knows what is public, what it gave and, once all have given, what it received [exchange]."""
    public = ("rules", "phase", "scores", "calls", "turn", "table", "played_by", "wish", "out")
    facts = {name: getattr(state, name) for name in public}
    facts["has_given"] = tuple(bool(gifts) for gifts in state.gifts)
    facts["gave"] = state.gifts[seat]
    facts["received"] = received(state, seat)
    return View(glimpses(zones(state), seat), facts)
