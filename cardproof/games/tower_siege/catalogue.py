"""The questions on Tower Siege for which the engine's search may have to find what Z3 cannot."""

from cardproof_proofs.answers import Question

_ASKED = {
    "dead_deals": {
        "dead-deal": "Is there a deal that nobody can win, however they play and the shuffles fall?",
        "dead-deal-no-shared-rank": "Is there a dead deal in which no rank lies in every line?",
        "dead-deal-no-buried-rank": "Is there a dead deal in which no rank has all four cards in the lines?",
    },
    "search_answers": {
        "rank-in-every-line": "If the four cards of a rank lie one in each line, is the deal dead?",
        "four-of-a-rank": "Is a player who is dealt four of a rank unable to win?",
        "surround-gets-past": "Does surround get past a rank wholly in the lines, yet seldom get won?",
        "stall": "Can the game stall?",
    },
}
_THEOREMS = ("dead-deal", "dead-deal-no-buried-rank")
QUESTIONS = [
    Question(
        f"tower-siege.{name}",
        text,
        f"{__package__}.{module}:{name.replace('-', '_')}",
        expects="yes" if name in _THEOREMS else None,
    )
    for module, questions in _ASKED.items()
    for name, text in questions.items()
]
