"""Tichu's cards as forums, rule sheets, logs and other engines name them."""

from cardproof_spec.cards import RANK_NAMES
from cardproof_spec.spellings import RANK_SIGNS, RANK_WORDS, Spellings, card_spellings, suit_names
from cardproof_spec.tichu.cards import DOG, DRAGON, MAH_JONG, PHOENIX, SUITED

# The French suits go by the colours of a four-colour deck: green, black, blue, red.
_MARKS = ("jc♣♧💎", "s♠♤⚔🗡", "pd♦♢🏯🛕", "th♥♡★☆⭐")
_SUITS = (
    "jade jades emerald emeralds green grün gruen club clubs",
    "sword swords schwert schwerter black schwarz spade spades",
    "pagoda pagodas pagode pagoden blue blau diamond diamonds",
    "star stars stern sterne red rot heart hearts",
)
_SPECIALS = {
    MAH_JONG: "mah ma sparrow spatz bird",
    DOG: "dog hu hund hound",
    PHOENIX: "phx ph phoenix phönix phonix phénix",
    DRAGON: "drg dr dragon drache drachen",
}
GERMAN_RANKS = {"b": 11, "d": 12}

# Brettspielwelt writes a colour and then a rank.
_COLOUR_FIRST = {
    "gsbr"[card.suit or 0] + sign: card
    for card in SUITED
    for sign, rank in (RANK_SIGNS | GERMAN_RANKS).items()
    if rank == card.rank
}

SPELLINGS = Spellings(
    suited=card_spellings(SUITED, _MARKS) | _COLOUR_FIRST,
    suits=suit_names(_SUITS),
    advice="a rank (2-9 T J Q K A) and a suit (j s p t), or MAH, DOG, PHX or DRG",
    signs={**RANK_SIGNS, "1": MAH_JONG},
    others={
        **RANK_WORDS,
        **{"b": 11, "11": 11},
        **{name: card for card, names in _SPECIALS.items() for name in names.split()},
    },
    doubtful={
        "d": ("Q", "DOG", "DRG"),
        **{str(rank): (RANK_NAMES.get(rank, "DRG"), f"MAH {rank - 10}") for rank in range(12, 16)},
    },
)
