"""Every question on Teech for Two."""

from cardproof_proofs.teech.theorems import flow, hands, kernels, plays

QUESTIONS = (
    plays.covering_order,
    plays.two_readings,
    hands.uncoverable,
    hands.fewest_plays,
    hands.unbeatable_hand,
    flow.cards_are_conserved,
    kernels.agree_with_model,
    kernels.step,
)
