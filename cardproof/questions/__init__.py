"""Ask your own questions about the rules. Each game's predicates are in a submodule."""

from cardproof.questions.chance import Chance
from cardproof.questions.order import ever, in_one_trick, in_order, in_the_last_trick, never
from cardproof.questions.question import Question
from cardproof_proofs.conditions import Condition, all_of, any_of

__all__ = [
    "Chance",
    "Condition",
    "Question",
    "all_of",
    "any_of",
    "ever",
    "in_one_trick",
    "in_order",
    "in_the_last_trick",
    "never",
]
