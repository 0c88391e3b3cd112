"""The questions on Tichu."""

from dataclasses import fields

from cardproof_proofs.answers import Question
from cardproof_spec.tichu import Rules

_THEOREMS = {
    "ordering": {
        "strict-order": "Is covering irreflexive, asymmetric and transitive?",
        "lone-phoenix": "Does the lone Phoenix cover every single but the Dragon, and raise none?",
        "bombs-are-ordered": "Are bombs totally ordered, suits aside?",
        "two-readings": "Do three families hold all the sets with two readings, and has no set three?",
        "top-plays": "Are there plays that only a bomb covers, and plays that nothing covers?",
        "options-are-plays": "Is the model right about what a hand can play, and when it can grant a wish?",
    },
    "flow": {
        "cards-are-conserved": "Is every card always in exactly one place?",
        "hundred-points": "Do the card points of a round total 100, a double win aside?",
        "someone-can-move": "Can the seat on turn always move, under any wish?",
        "rounds-end": "Does every round end?",
        "dog-passes-lead": "Does the Dog always give the lead to the right seat?",
        "dragon-is-given": "Does the Dragon's trick, and no other, go to an opponent?",
        "leader-has-cards": "Does the lead always go to a seat with cards?",
    },
    "score_range": {"score-range": "Are -425 and 400 the least and the greatest score of a round?"},
    "most_plays": {"most-plays": "Is 1,859 the most plays that a hand can have, under any switches?"},
    "passing": {
        "passing-splits-ranks": "Does the passing convention keep two cards of a rank from one opponent?",
        "passing-can-fail": "Are there hands on which the passing convention cannot be followed?",
        "passing-gives-bomb": "Can the passing convention still give an opponent a bomb?",
    },
}
_EDGE_CASES = {
    "wish-forces-bomb": "Can a wish force a bomb?",
    "wish-forces-phoenix": "Can a wish force the Phoenix?",
    "wish-never-granted": "Can a wish stay ungranted for a whole round?",
    "dog-comes-back": "Can the Dog give the lead back to its own player?",
    "out-in-one-play": "Can a player go out in one play?",
    "four-bombs": "Can all four players hold bombs?",
    "never-able-to-play": "Can a player go through a round with no play open to them?",
    "win-on-a-lost-round": "Can a team win the game in a round in which it scores less?",
    "endless-chaos": "Can a game of Tichu Chaos go on for ever?",
}


def _function(module: str, name: str) -> str:
    return f"cardproof_proofs.tichu.{module}:{name.replace('-', '_')}"


QUESTIONS = [
    *(
        Question(f"tichu.{name}", text, _function(module, name), expects="yes", seconds=600)
        for module, theorems in _THEOREMS.items()
        for name, text in theorems.items()
    ),
    *(
        Question(f"tichu.{name}", text, _function("edge_cases", name), expects="yes", seconds=600)
        for name, text in _EDGE_CASES.items()
    ),
    *(
        Question(
            f"tichu.switch.{switch.name.replace('_', '-')}",
            f"Does {switch.name} change what is legal, and in how small a position?",
            _function("switches", switch.name),
            expects="yes",
            seconds=600,
        )
        for switch in fields(Rules)
    ),
]
