"""Cards as people write them: `Tj`, `green 10`, `10 of jade`, `10JQKA`, `55-66-77`."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field

from cardproof_spec.cards import RANK_NAMES, Card
from cardproof_spec.errors import Ambiguous, BadInput
from cardproof_spec.text import quote, tidy, words

Typed = Card | int  # a card, or only its rank
_Token = Typed | str  # or the name of a suit, or "of"

RANK_SIGNS = {name.lower(): rank for rank, name in RANK_NAMES.items()} | {"10": 10}
RANK_WORDS = {
    **RANK_SIGNS,
    **{"two": 2, "three": 3, "four": 4, "five": 5, "six": 6, "seven": 7, "eight": 8, "nine": 9, "ten": 10},
    **{"jack": 11, "queen": 12, "king": 13, "ace": 14},
    **{"bube": 11, "dame": 12, "könig": 13, "koenig": 13, "ass": 14},
}
FRENCH_MARKS = ("c♣♧", "d♦♢", "h♥♡", "s♠♤")
FRENCH_NAMES = ("club clubs", "diamond diamonds", "heart hearts", "spade spades")

_JOINT = re.compile(r"(?<=[^-_])[-_\u2010-\u2014](?=[^-_])")


def card_spellings(cards: Iterable[Card], marks: Sequence[str], before: str = "") -> dict[str, Card]:
    """A rank and then a mark of its suit. Symbols, and the letters in `before`, may also come first."""
    spellings = {}
    for card in cards:
        assert card.suit is not None
        for rank in (sign for sign, rank in RANK_SIGNS.items() if rank == card.rank):
            for mark in marks[card.suit]:
                spellings[rank + mark] = card
                if mark in before or not mark.isalpha():
                    spellings[mark + rank] = card
    return spellings


def suit_names(names: Sequence[str]) -> dict[str, int]:
    return {name: suit for suit, some in enumerate(names) for name in some.split()}


@dataclass(frozen=True)
class Spellings:
    """One game's words for its cards, and the ways to put them together."""

    suited: Mapping[str, Card]
    suits: Mapping[str, int]
    advice: str
    signs: Mapping[str, Typed] = field(default_factory=RANK_SIGNS.copy)  # these may run together
    others: Mapping[str, Typed] = field(default_factory=RANK_WORDS.copy)
    doubtful: Mapping[str, Sequence[str]] = field(default_factory=dict)  # words, and their readings
    suits_matter: bool = True

    def read(self, text: str) -> tuple[Typed, ...]:
        """Cards in the order typed."""
        phrases = [words(phrase) for phrase in re.split("[,;]", tidy(text))]
        # `JJ` is the Jack of jade, but beside `99` it may as well be two Jacks.
        has_run = any(self._is_run(word) for phrase in phrases for word in phrase)
        readings = [
            [card for phrase in phrases for card in self._phrase(phrase, as_ranks)]
            for as_ranks in ((False, True) if has_run else (False,))
        ]
        return tuple(_only(text, readings))

    def refusal(self, word: str) -> BadInput:
        return BadInput(f"{quote(word)} is not a card; write {self.advice}")

    def _known(self, word: str) -> Typed | None:
        return self.suited.get(word) or self.signs.get(word) or self.others.get(word)

    def _is_run(self, word: str) -> bool:
        return not self._known(word) and all(_run(part, self.signs) for part in _JOINT.split(word))

    def _phrase(self, parts: Sequence[str], as_ranks: bool) -> list[Typed]:
        """A suit's name belongs to the rank after it or the rank before, the same way throughout."""
        tokens = [token for part in parts for token in self._word(part, as_ranks)]
        cards = [token for token in tokens if not isinstance(token, str)]
        if len(cards) == len(tokens):
            return cards
        readings = [found for step in (1, -1) if (found := self._with_suits(tokens, step))]
        if not readings:
            raise BadInput(f"in {quote(' '.join(parts))}, each suit needs a rank of its own beside it")
        [suit, *more] = (token for token in tokens if isinstance(token, str) and token != "of")
        ranks = [card for card in cards if isinstance(card, int)]
        if not more and suit in (tokens[0], tokens[-1]) and len(set(ranks)) == len(cards) > 2:
            readings.append([self._card(rank, suit) for rank in ranks])
        return _only(" ".join(parts), readings)

    def _with_suits(self, tokens: Sequence[_Token], step: int) -> list[Typed] | None:
        cards = {at: token for at, token in enumerate(tokens) if not isinstance(token, str)}
        for at, token in enumerate(tokens):
            if token == "of":
                if at + 1 == len(tokens) or tokens[at + 1] not in self.suits:
                    return None
            elif isinstance(token, str):
                place = at - 2 if at and tokens[at - 1] == "of" else at + step
                if not isinstance(rank := cards.get(place), int):
                    return None
                cards[place] = self._card(rank, token)
        return list(cards.values())

    def _card(self, rank: int, suit: str) -> Typed:
        cards = (card for card in self.suited.values() if (card.rank, card.suit) == (rank, self.suits[suit]))
        return next(cards) if self.suits_matter else rank

    def _word(self, word: str, as_ranks: bool) -> Sequence[_Token]:
        if word in self.doubtful:
            raise Ambiguous(quote(word.upper()), self.doubtful[word])
        if word in self.suits or word == "of":
            return [word]
        if (suit := word.rstrip("0123456789")) in self.suits:
            return self._phrase([suit, word.removeprefix(suit)], as_ranks)
        if card := self._known(word):
            return (as_ranks and self._close_ranks(word)) or [card]
        if len(parts := _JOINT.split(word)) > 1:
            return self._joined(word, parts)
        ranks, cards = _run(word, self.signs), _run(word, self.suited)
        readings = [ranks] if ranks else []
        if cards and not (ranks and len(set(cards)) < len(cards)):
            readings.append(cards)
        if not readings:
            raise self.refusal(word)
        return _only(word, readings)

    def _close_ranks(self, word: str) -> list[Typed] | None:
        """The other reading of a card whose suit's letter is also its rank, or the next: `JJ`, `QJ`."""
        match _run(word, self.signs):
            case [int(rank), int(other)] if abs(rank - other) <= 1:
                return [rank, other]
        return None

    def _joined(self, word: str, parts: Sequence[str]) -> list[Typed]:
        plain = [part for part in parts if not self._close_ranks(part) or part not in self.suited]
        styles = {bool(_run(part, self.signs)) and part not in self.suited for part in plain}
        readings = [self._phrase(parts, as_ranks) for as_ranks in styles or (False, True)]
        match [self._known(part) for part in parts]:
            case [int(low), int(high)] if high - low > 1:
                readings.append(list(range(low, high + 1)))
        return _only(word, readings)


def _run(word: str, pieces: Mapping[str, Typed]) -> list[Typed] | None:
    """The pieces, of up to three characters, that make up the whole word."""
    found, at = [], 0
    while at < len(word):
        piece = next((word[at : at + size] for size in (3, 2, 1) if word[at : at + size] in pieces), None)
        if piece is None:
            return None
        found.append(pieces[piece])
        at += len(piece)
    return found


def _only(text: str, readings: Sequence[list[Typed]]) -> list[Typed]:
    spelt = {" ".join(RANK_NAMES[c] if isinstance(c, int) else c.name for c in cards) for cards in readings}
    if len(spelt) > 1:
        raise Ambiguous(quote(text.strip()), spelt)
    return readings[0]
