"""What one seat knows of a round, on the engine, built from its views alone."""

from collections.abc import Mapping
from itertools import islice
from typing import TypedDict, cast

import numpy as np

from cardproof.core.seat_view import SeatView
from cardproof.games.tichu.conversion import position_of, switches_of, table_word
from cardproof.games.tichu.round import Round
from cardproof.tools.board.arguments import checked_seat
from cardproof_engine.jit import Words
from cardproof_engine.tichu.bots.memory import ROW_SIZE, note_move
from cardproof_engine.tichu.bots.rows import begin
from cardproof_engine.tichu.cards import DOG
from cardproof_engine.tichu.moves import PASS, SINGLE
from cardproof_engine.tichu.position import pack
from cardproof_engine.tichu.state import STATE_WORDS
from cardproof_spec.cards import Card, Cards
from cardproof_spec.tichu.cards import DECK, MAH_JONG
from cardproof_spec.tichu.combinations import Combination
from cardproof_spec.tichu.rules import Rules
from cardproof_spec.tichu.state import SEATS, Call, Phase, State
from cardproof_spec.zones import View


class _Facts(TypedDict):
    rules: Rules
    phase: Phase
    scores: tuple[int, int]
    calls: tuple[Call, ...]
    turn: int
    table: Combination | None
    played_by: int | None
    wish: int | None
    out: tuple[int, ...]
    has_given: tuple[bool, ...]
    gave: tuple[Card, ...]
    received: Mapping[int, Card]


class Tracker:
    """Follows a game from one seat, so that a bot can search on the engine."""

    def __init__(self, seat: int) -> None:
        self._seat, self._row = checked_seat(seat), np.zeros(ROW_SIZE, dtype=np.int64)
        self._view: View | SeatView | None = None
        self._opener: int | None = None  # who holds the Mah Jong when play begins

    def see(self, view: View | SeatView) -> None:
        """Takes the seat's view at the deal, and after every move."""
        before, self._view = self._view, view
        facts = cast(_Facts, view.facts)
        if facts["phase"] in (Phase.GRAND, Phase.EXCHANGE):
            self._opener = None
            begin(self._filled_row())
        elif before is None:
            raise ValueError("a Tracker must see the round from its deal")
        elif self._opener is None:
            self._opener = facts["turn"]
        elif facts["phase"] in (Phase.PLAY, Phase.LAST_GIFT):
            self._note_step(before, view)

    def _note_step(self, before: View | SeatView, view: View | SeatView) -> None:
        """Only plays and passes say anything of hidden cards."""
        old = cast(_Facts, before.facts)
        new = cast(_Facts, view.facts)
        if players := [seat for seat in SEATS if _size(view, seat) < _size(before, seat)]:
            seat, move = players[0], table_word(new["table"]) if new["table"] else SINGLE | DOG
        elif new["table"] and new["calls"] == old["calls"]:
            seat, move = old["turn"], PASS
        else:
            return
        table = table_word(old["table"]) if old["table"] else 0
        binding = (old["wish"] or 0) if seat == old["turn"] != old["played_by"] else 0
        wish = 0 if old["wish"] else new["wish"] or 0
        note_move(self._row, seat, move, wish, binding, table, switches_of(old["rules"]))

    def round(self, seed: int | None = None) -> Round:
        """A round that fits all that the seat has seen, with the hidden cards dealt at random."""
        found = Round._of(self._filled_row())
        found.redeal(self._seat, seed)
        return found

    def _filled_row(self) -> Words:
        self._row[:STATE_WORDS] = np.frombuffer(pack(position_of(self._any_state())).tobytes(), np.int64)
        return self._row

    def _any_state(self) -> State:
        """The hidden cards and gifts are only placeholders, for `redeal` to replace."""
        if self._view is None:
            raise ValueError("a Tracker must see a view first")
        places, seat = self._view.places, self._seat
        facts = cast(_Facts, self._view.facts)
        known = {place: list(glimpse.known) for place, glimpse in places.items()}
        hidden = {place: glimpse.hidden for place, glimpse in places.items()}
        unseen = sorted(set(DECK).difference(*known.values()))
        if self._opener is not None and MAH_JONG in unseen:
            unseen.remove(MAH_JONG)
            known[f"hand {self._opener}"].append(MAH_JONG)
            hidden[f"hand {self._opener}"] -= 1
        spare = iter(unseen)
        cards = {place: frozenset([*known[place], *islice(spare, hidden[place])]) for place in places}

        def by_seat(name: str) -> tuple[Cards, ...]:
            return tuple(cards[f"{name} {each}"] for each in SEATS)

        def gifts_of(giver: int) -> tuple[Card, ...]:
            if giver == seat or not facts["has_given"][giver]:
                return facts["gave"] if giver == seat else ()
            given = facts["received"].get(giver)
            return (given,) * 3 if given else tuple(sorted(cards[f"hand {giver}"])[:3])

        return State(
            hands=by_seat("hand"),
            undealt=by_seat("undealt"),
            tricks=by_seat("tricks"),
            beneath=cards["beneath"],
            gifts=tuple(map(gifts_of, SEATS)),
            rules=facts["rules"],
            phase=facts["phase"],
            scores=facts["scores"],
            calls=facts["calls"],
            turn=facts["turn"],
            table=facts["table"],
            played_by=facts["played_by"],
            wish=facts["wish"],
            out=facts["out"],
        )


def _size(view: View | SeatView, seat: int) -> int:
    hand = view.places[f"hand {seat}"]
    return len(hand.known) + hand.hidden
