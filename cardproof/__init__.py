"""Card-game rules that can be checked. These names are public, and those that the manual gives."""

from cardproof.loaders.file.kit import Card, put, require, standard_deck, without
from cardproof_spec.errors import Ambiguous, BadInput, IllegalMove

__all__ = ["Ambiguous", "BadInput", "Card", "IllegalMove", "put", "require", "standard_deck", "without"]
