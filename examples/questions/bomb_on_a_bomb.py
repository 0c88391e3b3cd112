"""What happens in a round: cardproof ask examples/questions/bomb_on_a_bomb.py"""

from cardproof.questions import Question, in_one_trick
from cardproof.questions.tichu import anyone, table

question = Question(
    "Can the Dragon be bombed, and that bomb be bombed?",
    in_one_trick(anyone.bombs & table.holds("DRG"), anyone.bombs),
)
