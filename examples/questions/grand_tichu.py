"""An exact chance: cardproof ask examples/questions/grand_tichu.py"""

from cardproof.questions import Chance
from cardproof.questions.tichu import first_eight, hand

question = Chance(
    "With three Aces among my first eight cards, how often am I dealt a bomb?",
    hand(0).holds_a("bomb"),
    given=first_eight(0).holds("A A A"),
)
