"""The smallest example: cardproof ask examples/questions/forced_full_house.py"""

from cardproof.questions import Question
from cardproof.questions.tichu import hand, may_pass, table, wish

question = Question(
    "Can a wish for a Two force me to play my Phoenix in a full house?",
    wish.is_for("2")
    & table.is_a("full-house")
    & hand(0).holds("PHX")
    & hand(0).can_grant("full-house")
    & ~hand(0).holds("2 2")
    & ~may_pass,
    smallest=True,
)
