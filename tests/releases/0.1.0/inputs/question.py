"""A question whose answer is a proof."""

from cardproof.questions import Question
from cardproof.questions.tichu import hand

me = hand(0)
question = Question(
    "Without the Dog, can a full hand have no pair, no straight and no bomb?",
    me.has_at_least(14) & ~me.holds("DOG") & ~me.holds_a("pair", "straight", "bomb"),
)
