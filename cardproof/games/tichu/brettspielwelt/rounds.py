"""Sorting a logged round's events into the deal, the Grand Tichus, and the rest in order of play."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import product

from cardproof.games.tichu.brettspielwelt.lines import Event, What
from cardproof_spec.cards import Card, names, repeated
from cardproof_spec.tichu import Rule
from cardproof_spec.tichu.state import SEATS, Move

HAND_LINES = 8

_SIZES = {What.EIGHT: 8, What.FOURTEEN: 14}


class Breach(Exception):
    """Where a log goes wrong. `move` is the move that was refused, if one was."""

    def __init__(self, line: int, rule: str | None, message: str, move: Move | None = None) -> None:
        self.line, self.rule, self.message, self.move = line, rule and str(rule), message, move


def split_hands(events: Sequence[Event]) -> tuple[list[Event], list[Event]]:
    hands = [event for event in events if event.what in _SIZES]
    return hands, [event for event in events if event.what not in _SIZES]


def check_opening(events: Sequence[Event]) -> None:
    """Checks the hands, even if only some are listed, and all other lines before the exchange."""
    listed: dict[tuple[What, int], Event] = {}
    has_odd_name = any(event.name_looks_like_a_gift for event in events if event.what in _SIZES)
    for event in events:
        if event.what is What.UNREADABLE and len(listed) < HAND_LINES:
            raise Breach(event.line, None, event.trouble)
        if event.what in _SIZES:
            _check_size(event, events)
            _check_hand(event, listed)
            listed[event.what, event.seat] = event
        elif len(listed) < HAND_LINES and event.what not in (What.GRAND, What.TICHU):
            what, seat = next(key for key in product(_SIZES, SEATS) if key not in listed)
            message = f"the round goes on, but has not listed seat {seat}'s {_SIZES[what]} cards"
            raise Breach(event.line, None, message)
        elif event.what is What.GIFTS and len(event.cards) > 3 and not has_odd_name:
            raise Breach(event.line, Rule.EXCHANGE, f"seat {event.seat} gives {len(event.cards)} cards")


def _check_size(hand: Event, events: Sequence[Event]) -> None:
    """A name may end in a card-like word such as `Dr`, but then it does so on other lines too."""
    if hand.name_ends_in_a_card and sum(event.name == hand.name for event in events) == 1:
        raise Breach(hand.line, None, f"seat {hand.seat} is dealt more than {_SIZES[hand.what]} cards")


def _check_hand(hand: Event, listed: Mapping[tuple[What, int], Event]) -> None:
    seat = hand.seat
    if (hand.what, seat) in listed:
        raise Breach(hand.line, None, f"seat {seat}'s hand is listed twice")
    elsewhere = {card for other in listed.values() if other.seat != seat for card in other.cards}
    if twice := repeated([*elsewhere, *hand.cards]):
        raise Breach(hand.line, None, f"{names(twice)} is dealt twice")
    if hand.what is What.FOURTEEN:
        if not (eight := listed.get((What.EIGHT, seat))):
            raise Breach(hand.line, None, f"seat {seat}'s first eight cards are not listed")
        if not set(eight.cards).issubset(hand.cards):
            raise Breach(hand.line, Rule.CALL_GRAND, f"seat {seat}'s 14 cards lack one of its first eight")


def deal_of(hands: Sequence[Event]) -> list[Card]:
    """Each seat's first eight, and then its other six."""
    by_seat = sorted(hands, key=lambda hand: (hand.seat, len(hand.cards)))
    return list(dict.fromkeys(card for hand in by_seat for card in hand.cards))


def in_order(events: Sequence[Event]) -> tuple[dict[int, int], list[Event]]:
    """The line of each seat's Grand Tichu, and the other events. A wish joins its play, as rank and line."""
    callers: dict[int, int] = {}
    steps: list[Event] = []
    latest = None  # the index of the latest step that is no call and no gift of the Dragon
    for event in events:
        play = steps[latest] if latest is not None and steps[latest].what is What.PLAY else None
        if event.what is What.GRAND and latest is None:
            callers.setdefault(event.seat, event.line)
        elif event.what is What.WISH and latest is not None and play and not play.numbers:
            steps[latest] = replace(play, numbers=(*event.numbers, event.line))
        elif event.what is What.TICHU and latest is not None and play and play.seat == event.seat:
            if not _has_called(event.seat, steps[:latest]):
                steps.insert(latest, event)  # the site may log a call just after the play that it came with
                latest += 1
        elif event.what is not What.TICHU or not _has_called(event.seat, steps):
            latest = latest if event.what in (What.TICHU, What.DRAGON) else len(steps)
            steps.append(event)
    return callers, steps


def _has_called(seat: int, steps: Sequence[Event]) -> bool:
    """Whether the seat has called and not played since. The site may log one call on two lines."""
    own = (step.what for step in reversed(steps) if step.seat == seat)
    return next((what for what in own if what in (What.TICHU, What.PLAY)), None) is What.TICHU
