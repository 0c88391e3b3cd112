"""A game that leads somewhere: cardproof ask examples/questions/open_a_line.py"""

from cardproof.questions import Question, all_of
from cardproof.questions.tower_siege import hand, line

question = Question(
    "With a Nine at the head of three lines, can the first player empty one of them?",
    all_of(line(number).head_is("9") for number in range(3)) & ~hand(0).can_attack(3),
    then=line(0).is_empty,
)
