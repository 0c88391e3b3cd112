"""The questions on Tower Siege."""

from cardproof_proofs.answers import Question

QUESTIONS = [
    Question(
        "tower-siege.dead-deal",
        "Is there a deal that nobody can win, whatever the players do and however the shuffles fall?",
        "cardproof_proofs.tower_siege.dead_deal:dead_deal",
    ),
]
