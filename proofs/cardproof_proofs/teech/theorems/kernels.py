"""The theorem on the engine's own code. It imports its claims as it runs, since they load Numba."""

from cardproof_proofs.answers import Answer
from cardproof_proofs.kernels.claims import settle
from cardproof_proofs.questions import TEN_MINUTES, theorem
from cardproof_spec.teech import Rules


@theorem("teech.kernels", seconds=TEN_MINUTES, on_kernels=True)
def agree_with_model(rules: Rules) -> Answer:
    """Does the engine know what any cards are, and what covers what?"""
    from cardproof_proofs.teech.kernel_claims import all_claims

    return settle(all_claims(), "They agree with the model on every part of the deck.")
