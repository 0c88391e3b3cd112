"""What the search for a round reports as it goes. This module does not import Z3."""

from dataclasses import dataclass

from cardproof_proofs.answers import Step


@dataclass(frozen=True)
class Bound(Step):
    """No round has met the condition after so many moves, or fewer."""

    moves: int
