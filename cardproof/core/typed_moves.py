"""Parsing moves as people type them: several in a row, without a seat, or as bare cards."""

import re
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Generic

from cardproof.core.game import Game
from cardproof.core.parts import M, R, S
from cardproof_spec.cards import Card
from cardproof_spec.errors import Ambiguous, BadInput, IllegalMove
from cardproof_spec.text import quote, read_number, tidy, words

_SEAT_NAMED = re.compile(r"(?:seat ?(\d+)\b:?|(\d+) ?:) ?(.+)")
_NUMBER_FIRST = re.compile(r"(\d{1,3}) (.+)")
_FILLING = re.compile(r"^(?:and |then )+|[ ,]*\.?$")


def split_moves(text: str) -> list[str]:
    """Splits at semicolons if there are any, or else at commas."""
    pieces = re.split(r"[;\r\n]" if ";" in text.strip().strip(";") else r"[,;\r\n]", text)
    return [move for piece in pieces if (move := _FILLING.sub("", tidy(piece).lstrip(", ")))]


@dataclass(frozen=True)
class MoveReader(Generic[R, S, M]):
    game: Game[R, S, M]
    state: S
    knows_hands: bool = True

    def read(self, text: str, seat: int | None = None) -> M:
        """If the text names no seat, `seat` makes the move. If that is None too, the seat is inferred."""
        spec, text = self.game.spec, tidy(text)
        seats = spec.seats(self.state)
        if named := _SEAT_NAMED.fullmatch(text):
            return self._by(read_number(named[1] or named[2], 0, max(seats), "a seat"), named[3])
        numbered = _NUMBER_FIRST.fullmatch(text)
        if not numbered or int(numbered[1]) not in seats:
            return self._by_anyone(text, seat)

        # The number may be a seat or a card. It is a seat only where it makes no sense as a card.
        try:
            move = self._by_anyone(text, seat)
        except Ambiguous:
            raise
        except BadInput:
            return self._by(int(numbered[1]), numbered[2])
        other = move
        if not self._makes_sense(move):
            with suppress(BadInput):
                other = self._by(int(numbered[1]), numbered[2])
        if other == move or not (self._makes_sense(other) and self._is_held(other)):
            return move
        if spec.seat_of(move) == spec.to_act(self.state) and spec.cards_of(move) and self._is_held(move):
            raise Ambiguous(quote(text), map(spec.write_move, (move, other)))
        return other

    def read_own(self, text: str, seat: int) -> M:
        """Unlike `read`, it never asks who holds the cards, which would give that away."""
        if self.game.spec.seat_of(move := self._by(seat, tidy(text))) != seat:
            raise BadInput(f"{quote(text)} is no move of your seat, {seat}")
        return move

    def _by_anyone(self, text: str, seat: int | None) -> M:
        """If the seat to act lacks the cards, their holder plays them, as with a bomb out of turn."""
        if seat is not None:
            return self._by(seat, text)
        spec = self.game.spec
        move = self._by(spec.to_act(self.state) or 0, text)
        if self._is_held(move):
            return move
        tried = dict.fromkeys(spec.read_move(text, self.state, other) for other in spec.seats(self.state))
        held = [each for each in tried if self._is_held(each)]
        legal = [each for each in held if self._is_legal(each)]
        if len(legal) > 1:
            raise Ambiguous(quote(text), map(spec.write_move, legal))
        meant = legal or (held if self.knows_hands else [])
        return meant[0] if len(meant) == 1 else move

    def _by(self, seat: int, text: str) -> M:
        """Text that the game's notation cannot parse may still be an abbreviation of a legal move."""
        try:
            move = self.game.spec.read_move(text, self.state, seat)
        except BadInput:
            if not (meant := self._spelt_out(seat, text)):
                raise
            return meant[0]
        if self.game.spec.cards_of(move) or self._is_legal(move):
            return move
        return next(iter(self._spelt_out(seat, text)), move)

    def _spelt_out(self, seat: int, text: str) -> list[M]:
        """The only legal move with these cards, if there is one. The text may include its first words."""
        spec, typed = self.game.spec, words(text)

        def is_meant(move: M) -> bool:
            cards, opening = self._cards(move), words(spec.write_move(move).replace(":", ""))[1:]
            said = len(typed) - len(cards)
            return bool(cards) and said >= 0 and typed[:said] == opening[:said] and _name(typed[said:], cards)

        meant = list(filter(is_meant, spec.legal_moves(self.state, seat)))
        if len(meant) > 1:
            raise Ambiguous(quote(text), map(spec.write_move, meant))
        return meant

    def _cards(self, move: M) -> Sequence[Card]:
        play = self.game.rulings.describe_play(self.state, move)
        return play.cards if play else self.game.spec.cards_of(move)

    def _makes_sense(self, move: M) -> bool:
        """Whether the move is legal, or its cards at least form a combination."""
        try:
            return self._is_legal(move) or bool(self._cards(move))
        except IllegalMove:
            return False

    def _is_legal(self, move: M) -> bool:
        try:
            self.game.spec.apply(self.state, move)
        except IllegalMove:
            return False
        except Ambiguous:
            pass  # the ruling asks which reading is meant
        return True

    def _is_held(self, move: M) -> bool:
        spec = self.game.spec
        if (seat := spec.seat_of(move)) is None or not spec.cards_of(move):
            return True
        hand = (
            card for zone in spec.zones(self.state) if zone.place == f"hand {seat}" for card in zone.cards
        )
        return Counter(spec.cards_of(move)) <= Counter(hand)


def _name(typed: Sequence[str], cards: Sequence[Card]) -> bool:
    """Whether the words name these cards, in any order and with or without suits."""
    full = Counter(tidy(card.name) for card in cards)
    given = Counter(word if word in full else re.sub(r"^10(?=[a-z]?$)", "t", word) for word in typed)
    suited = {tidy(card.name) for card in cards if (card.suit or card.suit == 0) and len(card.name) == 2}
    return given - full == Counter(name[0] if name in suited else name for name in (full - given).elements())
