"""Card-game rules that can be checked. The public API is these names and those of `cardproof.tichu`."""

from cardproof_spec.errors import Ambiguous, BadInput, IllegalMove

__all__ = ["Ambiguous", "BadInput", "IllegalMove"]
