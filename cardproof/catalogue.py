"""Every named question, and the theorems among them. This module imports neither Z3 nor an engine."""

from cardproof.games.tower_siege import catalogue as searched
from cardproof_proofs import questions
from cardproof_proofs.answers import Question

QUESTIONS: dict[str, Question] = {
    question.name: question for question in searched.QUESTIONS
} | questions.QUESTIONS
THEOREMS = {name: question for name, question in QUESTIONS.items() if question.expects}
