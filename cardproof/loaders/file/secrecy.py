"""Whether anything that a seat is shown, or may do, depends on cards that it cannot see."""

from collections.abc import Hashable
from random import Random

from cardproof.base.values import parts
from cardproof.core.node import Move
from cardproof.loaders.file import zones
from cardproof.loaders.file.calls import GameFault
from cardproof.loaders.file.kit import Card
from cardproof.loaders.file.position import Place, Position
from cardproof.loaders.file.values import cards_within, refilled, snapshot


def views_keep_secrets(position: Position) -> None:
    for seat in range(position.rules.players) if "view" in position.definition.functions else ():
        facts_of(position, seat)  # a crash on the real state counts, and one on an altered state does not
    if position.winners is not None:
        return
    loose = {
        field: cards
        for field, value in parts(position.state).items()
        if field not in position.definition.zones and (cards := cards_within(value))
    }
    for seat in range(position.rules.players):
        if not (hidden := zones.hidden_from(position, seat)):
            continue
        if seat == position.turn or "view" in position.definition.functions:
            _rearranging_changes_nothing(position, seat, hidden)
        for field, cards in loose.items():
            _field_shows_no_secret(position, seat, field, cards)


def _rearranging_changes_nothing(position: Position, seat: int, hidden: list[Place]) -> None:
    def leak(seed: int) -> tuple[str, str] | None:
        other = zones.rearranged(position, hidden, Random(seed))
        try:
            # Whether the game is over, and who is to move, are public.
            if other.turn != position.turn:
                return None
            if "view" in position.definition.functions and (fact := _changed_fact(position, other, seat)):
                return "view", f"`{fact}` in seat {seat}'s view"
            if seat == position.turn and (odd := other.moves.keys() ^ position.moves.keys()):
                return "moves", f"whether seat {seat} may '{min(odd)}'"
        except GameFault:
            pass
        return None

    if found := leak(2 * position.depth) or leak(2 * position.depth + 1):
        problem = f"{found[1]} depends on cards that it cannot see, in {_names(hidden)}"
        raise position.definition.fault("secrecy", found[0], problem)


def _field_shows_no_secret(position: Position, seat: int, field: str, cards: list[Card]) -> None:
    """A field outside the zones, such as the last card drawn, is not changed by rearranging them."""
    secrets = set(cards)
    for earlier in position.line():
        secrets -= _seen_by(earlier, seat)
        if earlier.before and isinstance(move := earlier.move, Move):
            # Asking for a card that one cannot see reveals nothing.
            secrets -= set(cards_within(move.value)) - _seen_by(earlier.before, move.seat)
        if not secrets:
            return
    definition, secret = position.definition, min(secrets)
    stand_ins = [card for card in cards_within(definition.deck(position.rules)) if card != secret]
    value = getattr(position.state, field)
    for stand_in in (*stand_ins[:1], *stand_ins[-1:]):
        swapped = refilled(value, iter(stand_in if card == secret else card for card in cards))
        try:
            fact = _changed_fact(position, zones.altered(position, {field: swapped}), seat)
        except GameFault:
            continue
        if fact:
            problem = f"`{field}` shows {secret} to seat {seat}, which has never seen that card"
            if "view" in definition.functions:
                raise definition.fault("secrecy", "view", problem)
            advice = "every field outside ZONES is public, unless you write view(state, seat)"
            raise definition.fault("secrecy", position.maker, f"{problem}; {advice}")


def _seen_by(position: Position, seat: int) -> set[Card]:
    return {card for place in zones.places(position) if seat in place.seen_by for card in place.cards}


def _changed_fact(position: Position, other: Position, seat: int) -> str | None:
    ours, theirs = facts_of(position, seat), facts_of(other, seat)
    changed = (name for name in ours | theirs if ours.get(name) != theirs.get(name))
    return next((name for name in changed if name not in (position.definition.reveals or ())), None)


def facts_of(position: Position, seat: int) -> dict[str, Hashable]:
    call, viewer = position.definition.call, position.definition.functions.get("view")
    return {name: call(snapshot, fact, at=viewer) for name, fact in zones.facts(position, seat).items()}


def _names(places: list[Place]) -> str:
    return " or ".join(dict.fromkeys(f"`{place.field}`" for place in places))
