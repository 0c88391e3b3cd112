"""Progress reports from the search for a round. This module does not import Z3."""

from dataclasses import dataclass

from cardproof_proofs.answers import Step


@dataclass(frozen=True)
class Bound(Step):
    """No round meets the condition within this many moves."""

    moves: int
