"""Sets of cards as integers, and a hand's leads."""

from collections.abc import Iterable
from operator import index

import numpy as np
from numpy.typing import NDArray

from cardproof.games.tichu.conversion import cards_of, mask_of
from cardproof_engine.jit import unchecked
from cardproof_engine.tichu.bots import rows
from cardproof_engine.tichu.buffers import buffers
from cardproof_engine.tichu.cards import DECK
from cardproof_spec.cards import names, repeated
from cardproof_spec.errors import BadInput
from cardproof_spec.tichu.notation import read_cards

_leads = unchecked(rows.leads)


def card_set(cards: str | Iterable[str]) -> int:
    """The integer for some cards, written with their suits."""
    read = read_cards(cards if isinstance(cards, str) else " ".join(cards))
    if twice := repeated(read):
        raise BadInput(f"{names(twice)} appears twice, and the deck has one of each card")
    return mask_of(read)


def card_names(cards: int) -> tuple[str, ...]:
    """The cards of a set, lowest first."""
    if not 0 <= index(cards) <= DECK:
        raise BadInput(f"{cards} is not a set of cards; for those of a move, use cards_of")
    return tuple(card.name for card in sorted(cards_of(index(cards))))


def leads(hand: int) -> NDArray[np.int64]:
    """Every play of a set of cards on an empty table, under the standard rules, as integers."""
    out = buffers.moves
    try:
        return out[: _leads(index(hand), out)].copy()
    except (ValueError, OverflowError):
        raise BadInput(f"a hand is a card_set of at most 14 cards, and {hand} is not") from None
