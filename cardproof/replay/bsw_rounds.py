"""Sorting a logged round's events into its deal, its Grand Tichus, and the rest in their true order."""

from collections.abc import Sequence
from dataclasses import replace

from cardproof.replay.bsw_lines import Event, What
from cardproof_spec.cards import Card, names, repeated
from cardproof_spec.tichu import Rule
from cardproof_spec.tichu.state import SEATS, Move

HAND_LINES = 8


class Breach(Exception):
    """Where a log goes wrong. `move` is the move that was refused, if one was."""

    def __init__(self, line: int, rule: str | None, message: str, move: Move | None = None) -> None:
        self.line, self.rule, self.message, self.move = line, rule and str(rule), message, move


def split_hands(events: Sequence[Event]) -> tuple[list[Event], list[Event]]:
    hands = [event for event in events if event.what in (What.EIGHT, What.FOURTEEN)][:HAND_LINES]
    return hands, [event for event in events if event not in hands]


def deal_of(hands: Sequence[Event], others: Sequence[Event], first_line: int) -> list[Card]:
    by_seat = {(event.what, event.seat): event for event in hands}
    if len(by_seat) < HAND_LINES:
        for event in others:
            if event.what is What.UNREADABLE:
                raise Breach(event.line, None, event.trouble)
        raise Breach(first_line, None, "the round does not list each seat's first eight cards and all 14")
    deal: list[Card] = []
    for seat in SEATS:
        eight, fourteen = by_seat[What.EIGHT, seat], by_seat[What.FOURTEEN, seat]
        if twice := repeated([*deal, *fourteen.cards]):
            raise Breach(fourteen.line, None, f"{names(twice)} is dealt twice")
        if len(set(eight.cards).intersection(fourteen.cards)) < 8:
            raise Breach(
                fourteen.line, Rule.CALL_GRAND, f"seat {seat}'s 14 cards lack one of its first eight"
            )
        deal += [*eight.cards, *(card for card in fourteen.cards if card not in eight.cards)]
    return deal


def in_order(events: Sequence[Event]) -> tuple[dict[int, int], list[Event]]:
    """The line of each seat's Grand Tichu, and the other events. A wish joins its play, as rank and line."""
    callers: dict[int, int] = {}
    steps: list[Event] = []
    latest = None  # the index of the latest step that is no call
    for event in events:
        play = steps[latest] if latest is not None and steps[latest].what is What.PLAY else None
        if event.what is What.GRAND and latest is None and event.seat not in callers:
            callers[event.seat] = event.line
        elif event.what is What.WISH and latest is not None and play and not play.numbers:
            steps[latest] = replace(play, numbers=(*event.numbers, event.line))
        elif event.what is What.TICHU and latest is not None and play and play.seat == event.seat:
            steps.insert(latest, event)  # the site may log a call just after the play that it came with
            latest += 1
        else:
            latest = latest if event.what is What.TICHU else len(steps)
            steps.append(event)
    return callers, steps
