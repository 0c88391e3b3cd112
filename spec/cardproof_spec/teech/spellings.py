"""Teech's cards as people write them. Suits may be given, and mean nothing."""

import re

from cardproof_spec.cards import RANK_NAMES, Card, suited_cards
from cardproof_spec.spellings import (
    FRENCH_MARKS,
    FRENCH_NAMES,
    RANK_SIGNS,
    RANK_WORDS,
    Spellings,
    card_spellings,
    suit_names,
)
from cardproof_spec.teech.cards import JOKER, PLAIN, TWO
from cardproof_spec.text import words

_BY_RANK = {card.rank: card for card in (*PLAIN, JOKER)} | {2: TWO}
_JOKERS = dict.fromkeys(("x", "joker", "🃏"), JOKER)
_NAMES = {word: _BY_RANK[rank] for word, rank in RANK_WORDS.items() if rank in _BY_RANK} | _JOKERS
_SYMBOLS = "".join(marks[1:] for marks in FRENCH_MARKS)
_CARD = re.compile(f"[{_SYMBOLS}]?({'|'.join(sorted(_NAMES, key=len, reverse=True))})[cdhs{_SYMBOLS}]?")
_PHRASES = Spellings(
    suited=card_spellings(suited_cards("cdhs"), FRENCH_MARKS, before="cdhs"),
    suits=suit_names(FRENCH_NAMES),
    advice="5-9 T J Q K A 2, or X for a Joker",
    signs={**RANK_SIGNS, "x": JOKER},
    others={**RANK_WORDS, **_JOKERS},
    suits_matter=False,
)


def spelt_cards(text: str) -> list[Card]:
    """With no suit to mistake for a rank, any names may run together: `55TJ2X`, `5h5joker`."""
    if not any(_CARD.sub("", word) for word in words(text)):
        return [_NAMES[name] for word in words(text) for name in _CARD.findall(word)]
    ranks = [typed if isinstance(typed, int) else typed.rank for typed in _PHRASES.read(text)]
    if absent := [rank for rank in ranks if rank not in _BY_RANK]:
        raise _PHRASES.refusal(RANK_NAMES[absent[0]])
    return [_BY_RANK[rank] for rank in ranks]
