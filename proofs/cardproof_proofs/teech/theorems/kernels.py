"""Theorems on the engine's own code. Each imports its claims lazily, since they load Numba."""

from cardproof_proofs.answers import Answer
from cardproof_proofs.kernels.claims import settle
from cardproof_proofs.questions import TEN_MINUTES, theorem
from cardproof_proofs.teech.theorems.flow import cards_are_conserved
from cardproof_spec.teech import Rules


@theorem("teech.kernels", seconds=TEN_MINUTES, on_kernels=True)
def agree_with_model(rules: Rules) -> Answer:
    """Does the engine know what any cards are, and what covers what?"""
    from cardproof_proofs.teech.kernel_claims import all_claims

    return settle(all_claims(), "They agree with the model on every part of the deck.")


@theorem(
    "teech.kernel.step",
    seconds=TEN_MINUTES,
    on_kernels=True,
    rests_on=[cards_are_conserved, agree_with_model],
)
def step(rules: Rules) -> Answer:
    """Does the engine judge, make and score every move right, of those with at most seven cards of a rank?"""
    from cardproof_proofs.teech.step_claims import all_claims

    return settle(
        all_claims(),
        "In every well-formed state it allows exactly the model's legal moves, and leaves the model's state. "
        "Not proved are words with more than seven cards of a rank, and which rule a refusal names.",
    )
