"""Ask your own question on the rules. The words are in `tichu` and `tower_siege`, beside this module."""

from cardproof.questions.asking import Question
from cardproof_proofs.conditions import Condition, all_of, any_of

__all__ = ["Condition", "Question", "all_of", "any_of"]
